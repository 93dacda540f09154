#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Questd
{
    /// <summary>The copy of what the player may see. Watchers are kept in a tree of paths, so a change finds its own directly.</summary>
    sealed class StateCopy
    {
        const string AnyKey = "*";

        readonly Callbacks callbacks;
        readonly Branch watched = new Branch();
        /// <summary>The objects that have been reported for this message.</summary>
        HashSet<(Branch, JsonValue)>? told;

        public StateCopy(Callbacks callbacks) => this.callbacks = callbacks;

        public JsonValue Root { get; } = JsonValue.NewObject();
        public Listeners<IReadOnlyList<StateChange>> Changed { get; } = new Listeners<IReadOnlyList<StateChange>>();

        /// <summary>Applies the parts of one message. With a reset, they are the whole state.</summary>
        public void Apply(IEnumerable<JsonValue> patches, bool reset)
        {
            var changes = new List<StateChange>();
            string[] top = Array.Empty<string>();
            var tree = reset ? JsonValue.NewObject() : Root;
            foreach (var patch in patches) MergePatch.Merge(tree, patch, reset ? null : changes, top);
            if (reset) MergePatch.Replace(Root, tree, changes, top);

            foreach (var change in changes) TellAbove(watched, change, 0, Root);
            told = null;
            if (changes.Count > 0) Changed.Tell(callbacks, changes);
        }

        public IDisposable Watch(string[] pattern, Action<StateChange> watcher)
        {
            var branch = watched;
            foreach (string key in pattern)
            {
                if (!branch.Below.TryGetValue(key, out var next)) branch.Below[key] = next = new Branch { Above = branch, Key = key };
                branch = next;
            }
            return branch.Watchers.Add(watcher, branch.Prune);
        }

        /// <summary>Follows a change's path down. Each object on the way is reported once for each message.</summary>
        void TellAbove(Branch branch, StateChange change, int depth, JsonValue value)
        {
            if (depth == change.keys.Length)
            {
                TellBelow(branch, change);
                return;
            }
            if (branch.Watchers.Any && (told ??= new HashSet<(Branch, JsonValue)>()).Add((branch, value)))
                branch.Watchers.Tell(callbacks, new StateChange(change.keys.Take(depth).ToArray(), value, value));
            string key = change.keys[depth];
            if (branch.Below.TryGetValue(key, out var next)) TellAbove(next, change, depth + 1, value[key]);
            if (key != AnyKey && branch.Below.TryGetValue(AnyKey, out next)) TellAbove(next, change, depth + 1, value[key]);
        }

        void TellBelow(Branch branch, StateChange change)
        {
            if (change.Value.SameAs(change.Previous)) return;
            branch.Watchers.Tell(callbacks, change);
            if (branch.Below.Count == 0) return;
            foreach (string key in change.Value.Table.Keys.Union(change.Previous.Table.Keys))
            {
                var inner = new StateChange(MergePatch.Append(change.keys, key), change.Value[key], change.Previous[key]);
                if (branch.Below.TryGetValue(key, out var next)) TellBelow(next, inner);
                if (key != AnyKey && branch.Below.TryGetValue(AnyKey, out next)) TellBelow(next, inner);
            }
        }

        sealed class Branch
        {
            public readonly Listeners<StateChange> Watchers = new Listeners<StateChange>();
            public readonly Dictionary<string, Branch> Below = new Dictionary<string, Branch>();
            public Branch? Above;
            public string Key = "";

            public void Prune()
            {
                if (Above == null || Watchers.Any || Below.Count > 0) return;
                Above.Below.Remove(Key);
                Above.Prune();
            }
        }
    }
}
