#nullable enable
using System;

namespace Questd
{
    /// <summary>A refusal. Branch on <see cref="Code"/>, show the message, and translate from <see cref="Details"/>.</summary>
    public sealed class QuestdException : Exception
    {
        /// <summary>The SDK's code for a connection that is down. A request that was sent may or may not have run.</summary>
        public const string Disconnected = "disconnected";

        /// <summary>The SDK's code for a client that is closed. A request that was sent may or may not have run.</summary>
        public const string Closed = "closed";

        internal QuestdException(string code, string message, JsonValue? details = null, Exception? cause = null)
            : base(message, cause)
        {
            Code = code;
            Details = details ?? JsonValue.Null;
        }

        /// <summary>One of <see cref="ErrorCodes"/>, <see cref="Disconnected"/>, <see cref="Closed"/>, or a newer code.</summary>
        public string Code { get; }

        /// <summary>The parts of the message, such as <c>need</c> and <c>have</c>.</summary>
        public JsonValue Details { get; }

        /// <summary>The server declined to look at the request, so the same one may succeed later.</summary>
        internal bool IsPassing => Code is ErrorCodes.RateLimited or ErrorCodes.StorageUnavailable;

        internal static QuestdException Read(JsonValue error) =>
            new QuestdException(error["code"].AsString() ?? "", error["message"].AsString() ?? "", error["details"]);
    }
}
