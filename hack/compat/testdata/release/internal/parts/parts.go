package parts

func Cog() {}
