#nullable enable
using System;
using System.Collections.Concurrent;
using System.IO;
using System.Net.WebSockets;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

namespace Questd
{
    /// <summary>
    /// Runs a ClientWebSocket on the thread pool, and shares only two queues with the client's thread.
    /// It goes on reading, and so answering the server's pings, while the game is not polling.
    /// </summary>
    sealed class SystemSocket : ISocket
    {
        const int MessageBytesMax = 1 << 20;
        /// <summary>With this many waiting for Poll it stops reading, and in time the server hangs up.</summary>
        const int UnreadMessagesMax = 4096;
        const int GoodbyeMs = 1000;

        readonly ConcurrentQueue<SocketEvent> incoming = new ConcurrentQueue<SocketEvent>();
        /// <summary>The client bounds it, by its limit on unanswered requests. Null asks to close.</summary>
        readonly ConcurrentQueue<string?> outgoing = new ConcurrentQueue<string?>();
        readonly SemaphoreSlim unsent = new SemaphoreSlim(0);
        readonly SemaphoreSlim room = new SemaphoreSlim(UnreadMessagesMax);
        readonly CancellationTokenSource abandon = new CancellationTokenSource();

        public SystemSocket(Uri address) => Task.Run(() => Run(address));

        public void Send(string? text)
        {
            outgoing.Enqueue(text);
            unsent.Release();
        }

        public bool TryReceive(out SocketEvent happened)
        {
            if (!incoming.TryDequeue(out happened)) return false;
            if (happened.Text != null) room.Release();
            return true;
        }

        public void Dispose()
        {
            Send(null);
            abandon.CancelAfter(GoodbyeMs);
        }

        async Task Run(Uri address)
        {
            ClientWebSocket? socket = null;
            var writing = Task.CompletedTask;
            try
            {
                socket = new ClientWebSocket();
                socket.Options.AddSubProtocol("questd.v1");
                socket.Options.KeepAliveInterval = TimeSpan.Zero;
                if (address.IsLoopback) socket.Options.Proxy = null;
                await socket.ConnectAsync(address, abandon.Token);
                incoming.Enqueue(SocketEvent.Opened());
                writing = Write(socket);
                incoming.Enqueue(SocketEvent.Closed(await Read(socket)));
            }
            catch (Exception cause)
            {
                incoming.Enqueue(SocketEvent.Closed(SocketEvent.Abnormal, cause));
            }
            Dispose();
            await writing;
            socket?.Dispose();
        }

        /// <summary>Returns the close code.</summary>
        async Task<int> Read(ClientWebSocket socket)
        {
            byte[] buffer = new byte[16 << 10];
            using var message = new MemoryStream();
            while (true)
            {
                var part = await socket.ReceiveAsync(new ArraySegment<byte>(buffer), abandon.Token);
                if (part.MessageType == WebSocketMessageType.Close) return (int?)part.CloseStatus ?? SocketEvent.Abnormal;
                message.Write(buffer, 0, part.Count);
                if (message.Length > MessageBytesMax) throw new InvalidDataException($"a message is over {MessageBytesMax} bytes");
                if (!part.EndOfMessage) continue;
                incoming.Enqueue(SocketEvent.Message(Encoding.UTF8.GetString(message.GetBuffer(), 0, (int)message.Length)));
                message.SetLength(0);
                await room.WaitAsync(abandon.Token);
            }
        }

        async Task Write(ClientWebSocket socket)
        {
            try
            {
                while (true)
                {
                    await unsent.WaitAsync(abandon.Token);
                    if (!outgoing.TryDequeue(out string? text) || text == null) break;
                    var bytes = new ArraySegment<byte>(Encoding.UTF8.GetBytes(text));
                    await socket.SendAsync(bytes, WebSocketMessageType.Text, true, abandon.Token);
                }
                await socket.CloseOutputAsync(WebSocketCloseStatus.NormalClosure, "", abandon.Token);
            }
            catch (Exception)
            {
                // The reader reports the end, since only it can learn the close code.
            }
        }
    }
}
