#nullable enable
using System;
using System.Security.Cryptography;
using System.Text;
using System.Threading;

namespace Questd
{
    /// <summary>One request, through however many sendings.</summary>
    sealed class Call
    {
        const int MessageBytesMax = 64 << 10;
        const int IdBytesMax = 32;
        /// <summary>Half the time for which the server keeps a key.</summary>
        const int RetryHoursMax = 12;

        public readonly string Op;
        public readonly JsonValue Fields;
        public readonly bool Repeatable;
        /// <summary>Takes the error, or else null and the result.</summary>
        public readonly Action<Exception?, JsonValue> Done;
        public CancellationToken Cancellation;
        /// <summary>Its id on the present connection, or 0 while it waits to be sent.</summary>
        public long Id;
        public double SentAt;
        /// <summary>An earlier sending went unanswered, so it may have run.</summary>
        public bool InDoubt;
        public bool Settled;

        /// <summary>By the calendar, since a monotonic clock may stop while the device sleeps.</summary>
        readonly DateTime madeAt = DateTime.UtcNow;
        readonly string body;

        public Call(string op, JsonValue fields, RequestKey key, Action<Exception?, JsonValue> done)
        {
            Op = op;
            Done = done;
            Fields = JsonValue.From(fields).Put("id", JsonValue.Null).Put("op", new JsonValue(op));
            if (key.Wanted ?? (Fields["key"].IsNull && GetsKey(op))) Fields.Put("key", new JsonValue(key.Text ?? RandomText()));
            else if (key.Wanted == false) Fields.Put("key", JsonValue.Null);
            Repeatable = !Fields["key"].IsNull || op == "character.enter";
            body = Fields.ToString().Substring(1);
        }

        /// <summary>The server would close the connection, and a retry would close the next one.</summary>
        public bool TooBig => Encoding.UTF8.GetByteCount(body) > MessageBytesMax - IdBytesMax;

        public bool TooOld => (DateTime.UtcNow - madeAt).TotalHours > RetryHoursMax;

        public string Text => FormattableString.Invariant($"{{\"id\":{Id},{body}");

        /// <summary>128 secret bits, in hex.</summary>
        public static string RandomText()
        {
            byte[] bits = new byte[16];
            using var source = RandomNumberGenerator.Create();
            source.GetBytes(bits);
            return new Guid(bits).ToString("N");
        }

        /// <summary>A keyed request waits for the disk, and a move or a cast is stale by the time that a connection is back.</summary>
        static bool GetsKey(string op) =>
            op is not ("move" or "cast") && (Protocol.KeyedOps.Contains(op) || op.StartsWith("game.", StringComparison.Ordinal));
    }
}
