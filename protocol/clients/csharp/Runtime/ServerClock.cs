#nullable enable
using System;
using System.Collections.Generic;
using System.Diagnostics;

namespace Questd
{
    static class LocalClock
    {
        /// <summary>Monotonic milliseconds.</summary>
        public static double Now => Stopwatch.GetTimestamp() * (1000.0 / Stopwatch.Frequency);
    }

    /// <summary>Estimates game time, from the quickest of the latest round trips. All times are in milliseconds.</summary>
    sealed class ServerClock
    {
        const int SamplesMax = 8;

        readonly List<(double Offset, double RoundTrip)> samples = new List<(double, double)>();
        double offset = -LocalClock.Now;

        public double Now => LocalClock.Now + offset;

        /// <summary>Game time starts anew at each boot, and differs between nodes. The estimate stands until the next reply.</summary>
        public void Forget() => samples.Clear();

        public void Sample(double t, double sentAt, double receivedAt)
        {
            var best = (Offset: t - (sentAt + receivedAt) / 2, RoundTrip: receivedAt - sentAt);
            // Each sample is right to within half its round trip, so one that this contradicts is out of date.
            samples.RemoveAll(old => Math.Abs(old.Offset - best.Offset) > (old.RoundTrip + best.RoundTrip) / 2 + 1);
            if (samples.Count == SamplesMax) samples.RemoveAt(0);
            samples.Add(best);
            foreach (var sample in samples)
                if (sample.RoundTrip < best.RoundTrip) best = sample;
            offset = best.Offset;
        }

        /// <summary>It cannot be earlier than a frame that has arrived.</summary>
        public void Observe(double t, double receivedAt) => offset = Math.Max(offset, t - receivedAt);
    }
}
