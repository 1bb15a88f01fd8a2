#nullable enable
using System;
using System.Net.Http;

namespace Zonekeeper
{
    /// <summary>How a <see cref="ZonekeeperClient"/> reaches its server. The client reads these once, when it is made.</summary>
    public sealed class ZonekeeperOptions
    {
        /// <summary>A read key or a write key, if the server has any.</summary>
        public string? Key { get; set; }

        /// <summary>The world that calls are about.</summary>
        public string World { get; set; } = "default";

        /// <summary>How long one attempt may take. The default outlasts the server's own limit of 30 seconds.</summary>
        public TimeSpan Timeout { get; set; } = TimeSpan.FromSeconds(35);

        /// <summary>How often a call that is safe to repeat is tried again after a transient failure.</summary>
        public int MaxRetries { get; set; } = 3;

        /// <summary>The pause before the first retry, when the server names none. It doubles each time.</summary>
        public TimeSpan RetryDelay { get; set; } = TimeSpan.FromMilliseconds(200);

        /// <summary>The longest pause before a retry. If <c>Retry-After</c> asks for more, the call fails at once.</summary>
        public TimeSpan MaxRetryDelay { get; set; } = TimeSpan.FromSeconds(10);

        /// <summary>Sends the requests, in place of the platform's own handler. The client does not dispose of it.</summary>
        public HttpMessageHandler? Handler { get; set; }

        /// <summary>
        /// Hears of each tag or world that a query names and that matches nothing, which is often a slip. It may be called on any
        /// thread; in Unity, <c>Debug.LogWarning</c> will do.
        /// </summary>
        public Action<string>? OnWarning { get; set; }

        internal ZonekeeperOptions Copy() => (ZonekeeperOptions)MemberwiseClone();
    }
}
