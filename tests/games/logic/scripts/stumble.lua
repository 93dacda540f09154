damage { type = "physical", amount = 5 }
wait(1)
error("stumbled")
