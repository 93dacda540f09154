-- No content file names this signal.
local heard, amount = await { event = "signal", signal = "whisper", timeout = 5 }
set { variable = "count", to = heard and amount or -1 }
