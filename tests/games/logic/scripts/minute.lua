-- This script does not wait, so the game's own schedule may run it.
set { variable = "minutes", to = value("var('minutes')") + 1 }
