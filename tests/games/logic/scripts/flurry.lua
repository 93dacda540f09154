for hit = 1, 3 do
  if hit > 1 then wait(1) end
  damage { type = "physical", amount = source.power + 2 }
end
