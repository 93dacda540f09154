-- Keeps ids across waits, so whom they name may be dead, elsewhere or gone. Now and then it fails.
for _, id in ipairs(find { radius = 4, side = "any", limit = 3 }) do
  damage({ type = "blight", amount = 1 + value("target.level", id) }, id)
  tree({ tree = "mayhem" }, id)
  wait(0.25)
end
if holds("chance(0.2)") then error("the storm breaks") end
