package widget

const Label = "example.com/widget"

type Widget struct{ Size int }

type Builder interface{ Build() Widget }

func New(size int) Widget { return Widget{Size: size} }

func helper() {}
