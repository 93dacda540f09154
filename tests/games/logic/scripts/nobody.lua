damage({ type = "physical", amount = 1 }, find { radius = 5, filter = "false" }[1])
damage({ type = "physical", amount = 2 }, 0)
damage { type = "physical", amount = 4 }
