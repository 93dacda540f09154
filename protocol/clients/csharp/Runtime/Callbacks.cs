#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;

namespace Questd
{
    /// <summary>
    /// All of the caller's code runs from this queue, between messages. So it never finds one half handled,
    /// and whatever it calls or throws cannot disturb the handling.
    /// </summary>
    sealed class Callbacks
    {
        readonly Queue<Action> waiting = new Queue<Action>();
        readonly Queue<Action> held = new Queue<Action>();
        readonly List<Exception> thrown = new List<Exception>();

        public bool Running { get; private set; }

        public void Add(Action callback) => waiting.Enqueue(callback);

        /// <summary>Keeps it out of the present run.</summary>
        public void Hold(Action callback) => held.Enqueue(callback);

        public void ReleaseHeld()
        {
            while (held.Count > 0) Add(held.Dequeue());
        }

        public void Run()
        {
            Running = true;
            while (waiting.Count > 0)
            {
                try
                {
                    waiting.Dequeue()();
                }
                catch (Exception error)
                {
                    thrown.Add(error);
                }
            }
            Running = false;
        }

        /// <summary>Throws what the callbacks have thrown since the last time.</summary>
        public void Rethrow()
        {
            if (thrown.Count == 0) return;
            var error = thrown.Count == 1 ? thrown[0] : new AggregateException(thrown);
            thrown.Clear();
            ExceptionDispatchInfo.Capture(error).Throw();
        }
    }
}
