#nullable enable
using System;
using System.Threading.Tasks;

namespace Questd
{
    /// <summary>How a <see cref="Client"/> behaves. Each has a default.</summary>
    public sealed class ClientOptions
    {
        /// <summary>Your client's version, a number or a string, for <c>hello</c>.</summary>
        public object? Build { get; set; }

        /// <summary>Keeps the catalogue and a guest's device between runs.</summary>
        public IStorage? Storage { get; set; }

        /// <summary>The longest first pause before reconnecting. It doubles with each failure.</summary>
        public int FirstBackoffMs { get; set; } = 250;

        /// <summary>The longest of any pause before reconnecting.</summary>
        public int MaxBackoffMs { get; set; } = 10_000;

        /// <summary>A silent server is pinged after this long, and left after as long again.</summary>
        public int HeartbeatMs { get; set; } = 15_000;

        /// <summary>Begins a websocket connection. Replace it where there is no <c>ClientWebSocket</c>, as in WebGL.</summary>
        public Func<Uri, ISocket> OpenSocket { get; set; } = address => new SystemSocket(address);

        /// <summary>Gets the catalogue's text. Replace it where there is no <c>HttpClient</c>, as in WebGL.</summary>
        public Func<Uri, Task<string>> Fetch { get; set; } = CatalogCache.Download;
    }
}
