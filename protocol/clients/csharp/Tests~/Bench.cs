using System.Diagnostics;

namespace Questd.Tests;

/// <summary>What a frame costs in Poll, from its text to the watchers, as the state and the patch grow.</summary>
static class Bench
{
    const int Rounds = 400;
    /// <summary>Few, so that on a busy machine some round is not interrupted.</summary>
    const int FramesPerRound = 10;
    /// <summary>Patches go round these, so that each size of state gets the same ones.</summary>
    const int BusyActors = 200;

    public static void Run()
    {
        Console.WriteLine("| actors in the state | actors in the patch | µs a frame | bytes allocated |\n| --- | --- | --- | --- |");
        Measure(200, 10, Rounds * 5);
        foreach (var (actors, touched) in new[] { (200, 10), (2000, 10), (20000, 10), (2000, 100) })
        {
            var (micros, bytes) = Measure(actors, touched, Rounds);
            Console.WriteLine($"| {actors} | {touched} | {micros:F1} | {bytes} |");
        }
    }

    /// <summary>The best round, with a watcher on each actor and one on all.</summary>
    public static (double Micros, long Bytes) Measure(int actors, int touched, int rounds)
    {
        static int Id(int actor) => 100_000 + actor;
        static string Patch(IEnumerable<int> those, string each) =>
            "'state':{'actors':{" + string.Join(',', those.Select(actor => $"'{Id(actor)}':{each}")) + "}}";

        using var rig = new Rig();
        rig.Deliver(Patch(Enumerable.Range(0, actors), "{'name':'Wolf','level':3,'pos':[1,2],'pools':{'hp':1,'mp':5},'stats':{'max_hp':90}}"));
        int told = 0, frames = 0;
        rig.Client.Watch("actors.*.pos", _ => told++);
        for (int actor = 0; actor < actors; actor++) rig.Client.Watch($"actors.{Id(actor)}.pools.hp", _ => told++);

        var best = (Micros: double.MaxValue, Bytes: long.MaxValue);
        for (int round = 0; round < rounds; round++)
        {
            for (int i = 0; i < FramesPerRound; i++, frames++)
            {
                var those = Enumerable.Range(frames * touched, touched).Select(actor => actor % BusyActors);
                rig.Queue(Patch(those, $"{{'pos':[{10_000 + frames},2],'pools':{{'hp':{10_000 + frames}}}}}"));
            }
            long allocated = GC.GetAllocatedBytesForCurrentThread(), start = Stopwatch.GetTimestamp();
            rig.Client.Poll();
            best = (Math.Min(best.Micros, Stopwatch.GetElapsedTime(start).TotalMicroseconds / FramesPerRound),
                Math.Min(best.Bytes, (GC.GetAllocatedBytesForCurrentThread() - allocated) / FramesPerRound));
        }
        return told == 2 * frames * touched ? best : throw new InvalidOperationException($"the watchers were told {told} times");
    }
}
