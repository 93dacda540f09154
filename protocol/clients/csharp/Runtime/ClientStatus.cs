#nullable enable
using System;

namespace Questd
{
    /// <summary>Where a client stands with the server.</summary>
    public enum ClientStatus
    {
        /// <summary>It is not connected, and is not trying.</summary>
        Closed,
        /// <summary>It has yet to be online.</summary>
        Connecting,
        /// <summary>Requests are sent at once.</summary>
        Online,
        /// <summary>The connection dropped. The state is kept, and requests with keys wait.</summary>
        Reconnecting,
    }

    /// <summary>A new status, or another failed try.</summary>
    public sealed class StatusChange
    {
        internal StatusChange(ClientStatus status) => Status = status;

        /// <summary>The status from then on.</summary>
        public ClientStatus Status { get; }

        /// <summary>The close code that caused it, if one did. See <see cref="CloseCodes"/>.</summary>
        public int? CloseCode { get; internal set; }

        /// <summary>The pause before the next try, if there will be one.</summary>
        public int? RetryInMs { get; internal set; }

        /// <summary>Why it closed, as a <see cref="QuestdException"/>, or why a try failed, if that is known.</summary>
        public Exception? Error { get; internal set; }
    }
}
