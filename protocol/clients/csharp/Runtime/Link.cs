#nullable enable
using System;
using System.Collections.Generic;

namespace Questd
{
    /// <summary>The frames of one message, joined.</summary>
    sealed class Message
    {
        public readonly List<JsonValue> Patches = new List<JsonValue>();
        public readonly List<JsonValue> Events = new List<JsonValue>();
        public bool Reset;
        public int Parts;
        /// <summary>It has the time, and any reply.</summary>
        public JsonValue Last = JsonValue.Null;
        public double ReceivedAt;
    }

    interface ILinkHandler
    {
        void Opened();
        void Received(string text);
        void Handle(Message message);
        /// <summary>A frame was lost.</summary>
        void Gap();
        /// <summary>Nothing has come for a while; a request would show whether the server is there.</summary>
        void Quiet();
        void Lost(int code, Exception? cause = null);
    }

    /// <summary>One websocket connection: it counts frames, joins the parts of a message, and notices silence.</summary>
    sealed class Link : IDisposable
    {
        const int MessagePartsMax = 4096;

        readonly ISocket socket;
        readonly ILinkHandler handler;
        readonly int heartbeatMs;
        Message message = new Message();
        double quietSince = LocalClock.Now;
        long seq;
        bool opened, asked, ended;

        public Link(ISocket socket, int heartbeatMs, ILinkHandler handler)
        {
            this.socket = socket;
            this.heartbeatMs = heartbeatMs;
            this.handler = handler;
        }

        public void Send(string text) => socket.Send(text);

        public void Dispose()
        {
            ended = true;
            socket.Dispose();
        }

        /// <summary>Handles one thing from the socket, and returns whether there was any.</summary>
        public bool Step()
        {
            if (!socket.TryReceive(out var happened))
            {
                // Only with nothing unread, so that a game that was not polling does not blame the server.
                CheckSilence();
                return false;
            }
            quietSince = LocalClock.Now;
            asked = false;
            if (happened.CloseCode is int code)
            {
                handler.Lost(code, happened.Cause);
            }
            else if (happened.Text is string text)
            {
                handler.Received(text);
                Join(JsonReader.ReadOrNull(text), happened.At);
            }
            else
            {
                opened = true;
                handler.Opened();
            }
            return true;
        }

        void CheckSilence()
        {
            if (LocalClock.Now - quietSince < heartbeatMs) return;
            quietSince = LocalClock.Now;
            if (asked || !opened)
            {
                handler.Lost(SocketEvent.Abnormal, new TimeoutException($"the server did not answer within {heartbeatMs} ms"));
                return;
            }
            asked = true;
            handler.Quiet();
        }

        void Join(JsonValue frame, double receivedAt)
        {
            // One that cannot be read is as good as lost, and the next shows the gap.
            if (frame["seq"].Kind != JsonKind.Number) return;
            bool lost = frame["seq"].AsLong() != seq + 1;
            seq = frame["seq"].AsLong();
            if (lost || frame["reset"].AsBool())
            {
                message.Patches.Clear();
                message.Reset = frame["reset"].AsBool();
            }
            if (lost) handler.Gap();
            if (++message.Parts > MessagePartsMax) handler.Lost(SocketEvent.Abnormal);
            if (ended) return;

            if (frame["state"].IsObject) message.Patches.Add(frame["state"]);
            foreach (var each in frame["events"].Items)
                if (each.IsObject) message.Events.Add(each);
            if (frame["more"].AsBool()) return;

            var whole = message;
            message = new Message();
            whole.Last = frame;
            whole.ReceivedAt = receivedAt;
            handler.Handle(whole);
        }
    }
}
