#nullable enable
using System;
using System.Collections.Concurrent;
using System.Threading;
using System.Threading.Tasks;

namespace Questd
{
    /// <summary>Stands in for a game loop, in a bot or a tool.</summary>
    public static class PollLoop
    {
        const int PauseMs = 2;

        /// <summary>
        /// Polls the clients until <paramref name="main"/> ends, and throws what it throws. Every <c>await</c> in it comes
        /// back to this thread, as in a game engine.
        /// </summary>
        public static void Run(Func<Task> main, params Client[] clients)
        {
            var before = SynchronizationContext.Current;
            var context = new Context();
            SynchronizationContext.SetSynchronizationContext(context);
            try
            {
                var task = main();
                while (!task.IsCompleted)
                {
                    Thread.Sleep(PauseMs);
                    context.RunPosted();
                    foreach (var client in clients) client.Poll();
                }
                task.GetAwaiter().GetResult();
            }
            finally
            {
                SynchronizationContext.SetSynchronizationContext(before);
            }
        }

        sealed class Context : SynchronizationContext
        {
            readonly ConcurrentQueue<Action> posted = new ConcurrentQueue<Action>();

            public override void Post(SendOrPostCallback callback, object? state) => posted.Enqueue(() => callback(state));

            public override SynchronizationContext CreateCopy() => this;

            public void RunPosted()
            {
                for (int left = posted.Count; left > 0 && posted.TryDequeue(out var next); left--) next();
            }
        }
    }
}
