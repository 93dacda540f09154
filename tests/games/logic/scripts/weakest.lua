local weakest = find { radius = 5, sort = "target.hp" }[1]
local _, dealt = damage({ type = "physical", amount = value("target.hp", weakest) / 2 }, weakest)
damage { type = "physical", amount = dealt / 10 }
