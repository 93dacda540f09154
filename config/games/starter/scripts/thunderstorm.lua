-- One bolt for each point of static, half a second apart. Each strikes the enemy under the cloud that has been
-- struck least, so the storm spreads itself evenly. A list of actions has nowhere to keep that tally.
local bolts = value("var('static')")
set { variable = "static", to = 0 }

local struck = {}
for _ = 1, bolts do
  wait(0.5)
  local victim
  for _, enemy in ipairs(find { radius = 4 }) do
    struck[enemy] = struck[enemy] or 0
    if not victim or struck[enemy] < struck[victim] then victim = enemy end
  end
  if victim then
    struck[victim] = struck[victim] + 1
    damage({ type = "lightning", amount = 15 }, victim)
  end
end
