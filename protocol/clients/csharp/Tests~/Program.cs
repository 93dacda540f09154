using Questd.Tests;

switch (args)
{
    case ["driver"]: Driver.Run(); return 0;
    case ["bench"]: Bench.Run(); return 0;
    case ["checks"]: Checks.Run(); return 0;
    default: Console.Error.WriteLine("usage: Tests driver | bench | checks"); return 2;
}
