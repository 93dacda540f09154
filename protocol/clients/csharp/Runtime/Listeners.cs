#nullable enable
using System;
using System.Collections.Generic;

namespace Questd
{
    /// <summary>One that is removed is not called again, even for what is already queued: its owner may be destroyed.</summary>
    sealed class Listeners<T>
    {
        readonly List<Entry> entries = new List<Entry>();

        public bool Any => entries.Count > 0;

        public IDisposable Add(Action<T> listener, Action? removed = null)
        {
            var entry = new Entry(this, listener, removed);
            entries.Add(entry);
            return entry;
        }

        public void Remove(Action<T> listener) => entries.FindLast(entry => entry.Listener == listener)?.Dispose();

        public void Tell(Callbacks callbacks, T value)
        {
            foreach (var entry in entries) callbacks.Add(entry.Bind(value));
        }

        sealed class Entry : IDisposable
        {
            readonly Listeners<T> owner;
            readonly Action? removed;

            public Entry(Listeners<T> owner, Action<T> listener, Action? removed)
            {
                this.owner = owner;
                this.removed = removed;
                Listener = listener;
            }

            public Action<T>? Listener { get; private set; }

            public Action Bind(T value) => () => Listener?.Invoke(value);

            public void Dispose()
            {
                Listener = null;
                if (owner.entries.Remove(this)) removed?.Invoke();
            }
        }
    }
}
