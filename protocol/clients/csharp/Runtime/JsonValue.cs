#nullable enable
using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;

namespace Questd
{
    /// <summary>What a <see cref="JsonValue"/> holds.</summary>
    public enum JsonKind
    {
        /// <summary>Null, or absent.</summary>
        Null,
        /// <summary>True or false.</summary>
        Bool,
        /// <summary>A number. Whole ones are exact up to 2^53.</summary>
        Number,
        /// <summary>A string.</summary>
        Text,
        /// <summary>A list, in <see cref="JsonValue.Items"/>.</summary>
        Array,
        /// <summary>Values by name, in <see cref="JsonValue.Members"/>.</summary>
        Object,
    }

    /// <summary>
    /// A JSON value, which callers can only read. Reading never throws: what is absent is <see cref="Null"/>,
    /// so <c>state["actors"][id]["pools"]["hp"].AsDouble()</c> needs no checks on the way.
    /// </summary>
    public sealed class JsonValue
    {
        /// <summary>Null, and anything that is absent.</summary>
        public static readonly JsonValue Null = new JsonValue(JsonKind.Null);

        internal const int DepthMax = 256;
        internal static readonly JsonValue True = new JsonValue(JsonKind.Bool);
        internal static readonly JsonValue False = new JsonValue(JsonKind.Bool);
        static readonly Dictionary<string, JsonValue> NoMembers = new Dictionary<string, JsonValue>();

        readonly double number;
        readonly object? content;

        JsonValue(JsonKind kind, object? content = null)
        {
            Kind = kind;
            this.content = content;
        }

        internal JsonValue(double number) : this(JsonKind.Number) => this.number = number;
        internal JsonValue(string text) : this(JsonKind.Text, text) { }
        internal JsonValue(List<JsonValue> items) : this(JsonKind.Array, items) { }

        /// <summary>What it holds.</summary>
        public JsonKind Kind { get; }

        /// <summary>Whether it is null or absent.</summary>
        public bool IsNull => Kind == JsonKind.Null;

        /// <summary>An object's members. Anything else has none.</summary>
        public IReadOnlyDictionary<string, JsonValue> Members => Table;

        /// <summary>An array's items. Anything else has none.</summary>
        public IReadOnlyList<JsonValue> Items => content as IReadOnlyList<JsonValue> ?? Array.Empty<JsonValue>();

        internal bool IsObject => Kind == JsonKind.Object;

        /// <summary>The members, for loops that must not allocate.</summary>
        internal Dictionary<string, JsonValue> Table => content as Dictionary<string, JsonValue> ?? NoMembers;

        /// <summary>A member, or <see cref="Null"/>.</summary>
        public JsonValue this[string? key] => key != null && Table.TryGetValue(key, out var member) ? member : Null;

        /// <summary>An item, or <see cref="Null"/>.</summary>
        public JsonValue this[int index] => index >= 0 && index < Items.Count ? Items[index] : Null;

        /// <summary>Whether it is true. The server leaves out a flag that is false.</summary>
        public bool AsBool() => this == True;

        /// <summary>The number, or <paramref name="otherwise"/> if it is not one.</summary>
        public double AsDouble(double otherwise = 0) => Kind == JsonKind.Number ? number : otherwise;

        /// <summary>The number without its fraction, or <paramref name="otherwise"/> if it is not one.</summary>
        public long AsLong(long otherwise = 0) => Kind == JsonKind.Number ? (long)number : otherwise;

        /// <summary>The string, or null if it is not one.</summary>
        public string? AsString() => content as string;

        /// <summary>Its JSON text.</summary>
        public override string ToString() => JsonWriter.Write(this);

        /// <summary>Whether both hold the same, at every depth.</summary>
        public bool SameAs(JsonValue other)
        {
            if (this == other) return true;
            if (Kind != other.Kind) return false;
            switch (Kind)
            {
                case JsonKind.Number: return number == other.number;
                case JsonKind.Text: return AsString() == other.AsString();
                case JsonKind.Array:
                    if (Items.Count != other.Items.Count) return false;
                    for (int i = 0; i < Items.Count; i++)
                        if (!Items[i].SameAs(other.Items[i])) return false;
                    return true;
                case JsonKind.Object:
                    if (Table.Count != other.Table.Count) return false;
                    foreach (var member in Table)
                        if (!other.Table.TryGetValue(member.Key, out var theirs) || !member.Value.SameAs(theirs)) return false;
                    return true;
                default: return false;
            }
        }

        /// <summary>Reads JSON text.</summary>
        /// <exception cref="FormatException">It is not JSON.</exception>
        public static JsonValue Parse(string text) => JsonReader.Read(text);

        /// <summary>Copies null, a string, a bool, a number, an item, a JsonValue, or a dictionary or list of those.</summary>
        /// <exception cref="ArgumentException">It is something else, or a number that is not finite.</exception>
        public static JsonValue From(object? value) => From(value, 0);

        internal static JsonValue NewObject() => new JsonValue(JsonKind.Object, new Dictionary<string, JsonValue>());

        /// <summary>Sets a member of an object, or removes it if the value is null.</summary>
        internal JsonValue Put(string key, JsonValue value)
        {
            var members = (Dictionary<string, JsonValue>)content!;
            if (value.IsNull) members.Remove(key);
            else members[key] = value;
            return this;
        }

        static JsonValue From(object? value, int depth)
        {
            if (depth > DepthMax) throw new ArgumentException($"the value is nested more than {DepthMax} deep");
            switch (value)
            {
                case null: return Null;
                case bool flag: return flag ? True : False;
                case string or ItemRef or ItemId: return new JsonValue(value.ToString() ?? "");
                case sbyte or byte or short or ushort or int or uint or long or ulong or float or double or decimal:
                    double number = Convert.ToDouble(value, CultureInfo.InvariantCulture);
                    if (double.IsNaN(number) || double.IsInfinity(number)) throw new ArgumentException($"JSON cannot hold {number}");
                    return new JsonValue(number);
                case JsonValue json: return json.content is IEnumerable ? From(json.content, depth) : json;
                case IDictionary dictionary:
                    var copy = NewObject();
                    foreach (DictionaryEntry entry in dictionary)
                        copy.Table[Convert.ToString(entry.Key, CultureInfo.InvariantCulture) ?? ""] = From(entry.Value, depth + 1);
                    return copy;
                case IEnumerable list: return new JsonValue(list.Cast<object?>().Select(item => From(item, depth + 1)).ToList());
                default: throw new ArgumentException($"JSON cannot hold a {value.GetType()}: use a dictionary or a list");
            }
        }
    }
}
