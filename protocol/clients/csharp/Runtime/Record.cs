#nullable enable
using System;
using System.Linq;

namespace Questd
{
    /// <summary>A result or an event. The generated subclasses have a property for each field.</summary>
    public class Record
    {
        internal JsonValue fields = JsonValue.Null;

        /// <summary>Any field by its name on the wire, even one that this version does not know.</summary>
        public JsonValue this[string name] => fields[name];

        /// <summary>All its fields.</summary>
        public JsonValue AsJson() => fields;

        /// <summary>Its JSON text.</summary>
        public override string ToString() => fields.ToString();

        /// <summary>A field as that type, or the type's default if it is absent.</summary>
        protected T ReadField<T>(string name)
        {
            var value = fields[name];
            Type type = typeof(T);
            object? read;
            if (value.IsNull) read = null;
            else if (type == typeof(string)) read = value.AsString();
            else if (type == typeof(bool) || type == typeof(bool?)) read = value.AsBool();
            else if (type == typeof(long) || type == typeof(long?)) read = value.AsLong();
            else if (type == typeof(double) || type == typeof(double?)) read = value.AsDouble();
            else if (type == typeof(double[])) read = value.Items.Select(item => item.AsDouble()).ToArray();
            else read = value;
            return read == null ? default! : (T)read;
        }
    }

    /// <summary>Something that happened and is not state. The kinds are in <c>Questd.Events</c>.</summary>
    public abstract class GameEvent : Record
    {
        /// <summary>Its <c>ev</c> on the wire.</summary>
        public abstract string EventName { get; }

        internal static GameEvent Read(JsonValue fields)
        {
            var read = Protocol.NewEvent(fields["ev"].AsString() ?? "") ?? new UnknownEvent();
            read.fields = fields;
            return read;
        }

        sealed class UnknownEvent : GameEvent
        {
            public override string EventName => this["ev"].AsString() ?? "";
        }
    }
}
