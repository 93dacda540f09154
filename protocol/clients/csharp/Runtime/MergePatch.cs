#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Questd
{
    /// <summary>Something in the state that was added, removed or replaced.</summary>
    public readonly struct StateChange
    {
        internal readonly string[] keys;

        internal StateChange(string[] path, JsonValue value, JsonValue previous)
        {
            keys = path;
            Value = value;
            Previous = previous;
        }

        /// <summary>The keys that lead to it, such as <c>actors</c>, <c>7</c>, <c>pools</c>, <c>hp</c>.</summary>
        public IReadOnlyList<string> Path => keys;

        /// <summary>What is there now. It <see cref="JsonValue.IsNull"/> if it was removed.</summary>
        public JsonValue Value { get; }

        /// <summary>What was there. For a change inside a watched object, it is that same object.</summary>
        public JsonValue Previous { get; }
    }

    /// <summary>Changes a tree in place, and lists each change at the highest path where there is one.</summary>
    static class MergePatch
    {
        /// <summary>Applies a JSON Merge Patch (RFC 7396). It visits only what the patch names.</summary>
        public static JsonValue Merge(JsonValue tree, JsonValue patch, List<StateChange>? changes, string[] path)
        {
            foreach (var member in patch.Table)
            {
                JsonValue previous = tree[member.Key], given = member.Value;
                if (given.IsObject && previous.IsObject) Merge(previous, given, changes, Append(path, member.Key));
                else Put(tree, member.Key, given.IsObject ? Merge(JsonValue.NewObject(), given, null, path) : given, changes, path);
            }
            return tree;
        }

        /// <summary>Makes the tree equal to another, so that a reset is reported as its differences.</summary>
        public static void Replace(JsonValue tree, JsonValue wanted, List<StateChange> changes, string[] path)
        {
            foreach (string key in tree.Table.Keys.Union(wanted.Table.Keys).ToList())
            {
                if (tree[key].IsObject && wanted[key].IsObject) Replace(tree[key], wanted[key], changes, Append(path, key));
                else Put(tree, key, wanted[key], changes, path);
            }
        }

        public static string[] Append(string[] path, string key)
        {
            Array.Resize(ref path, path.Length + 1);
            path[path.Length - 1] = key;
            return path;
        }

        static void Put(JsonValue tree, string key, JsonValue value, List<StateChange>? changes, string[] path)
        {
            var previous = tree[key];
            if (value.SameAs(previous)) return;
            tree.Put(key, value);
            changes?.Add(new StateChange(Append(path, key), value, previous));
        }
    }
}
