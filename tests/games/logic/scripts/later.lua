wait(1)
set { variable = "count", to = value("arg('number')") }
