#nullable enable
using System;

namespace Questd
{
    /// <summary>One websocket connection, which disposing ends. No method may block, or throw for a network's failure.</summary>
    public interface ISocket : IDisposable
    {
        /// <summary>Queues a text message.</summary>
        void Send(string text);

        /// <summary>Takes the oldest thing that has happened, if there is one.</summary>
        bool TryReceive(out SocketEvent happened);
    }

    /// <summary>What happened to an <see cref="ISocket"/>. Make it at once, since the clock's estimate uses its time.</summary>
    public readonly struct SocketEvent
    {
        /// <summary>The standard's close code for a connection that failed, or ended with no close frame.</summary>
        public const int Abnormal = 1006;

        SocketEvent(string? text, int? closeCode, Exception? cause)
        {
            Text = text;
            CloseCode = closeCode;
            Cause = cause;
            At = LocalClock.Now;
        }

        internal string? Text { get; }
        internal int? CloseCode { get; }
        internal Exception? Cause { get; }
        internal double At { get; }

        /// <summary>The connection is open.</summary>
        public static SocketEvent Opened() => new SocketEvent(null, null, null);

        /// <summary>A whole message came.</summary>
        public static SocketEvent Message(string text) => new SocketEvent(text, null, null);

        /// <summary>The connection ended, or could not be made.</summary>
        public static SocketEvent Closed(int code, Exception? cause = null) => new SocketEvent(null, code, cause);
    }
}
