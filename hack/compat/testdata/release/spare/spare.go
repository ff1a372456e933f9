package spare

func Part() {}
