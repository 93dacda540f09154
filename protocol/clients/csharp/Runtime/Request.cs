#nullable enable
namespace Questd
{
    /// <summary>An op and its fields. The kinds are in <c>Questd.Ops</c>. Each sending of one is a new request.</summary>
    /// <typeparam name="TResult">What the server answers with.</typeparam>
    public abstract class Request<TResult> where TResult : Record, new()
    {
        /// <summary>Begins a request for the op of that name.</summary>
        protected Request(string op) => Op = op;

        internal string Op { get; }
        internal JsonValue Fields { get; } = JsonValue.NewObject();

        /// <summary>Sets a field to what <see cref="JsonValue.From(object)"/> takes. Null leaves it out.</summary>
        protected void Set(string name, object? value) => Fields.Put(name, JsonValue.From(value));
    }

    /// <summary>
    /// A request with a key runs once, however often it is sent. By default each op that takes a key gets a new one,
    /// but for <c>move</c> and <c>cast</c>. A string converts to a key of your own.
    /// </summary>
    public readonly struct RequestKey
    {
        RequestKey(bool wanted, string? text)
        {
            Wanted = wanted;
            Text = text;
        }

        /// <summary>Has one made, even for <c>move</c> or <c>cast</c>.</summary>
        public static RequestKey New => new RequestKey(true, null);

        /// <summary>Sends none, so the request is not retried.</summary>
        public static RequestKey None => new RequestKey(false, null);

        internal bool? Wanted { get; }
        internal string? Text { get; }

        /// <summary>A key of your own, of up to 64 bytes. Null is the default.</summary>
        public static implicit operator RequestKey(string? text) => text == null ? default : new RequestKey(true, text);
    }
}
