#nullable enable
using System;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Net;
using System.Net.Http;
using System.Net.Http.Headers;
using System.Threading;
using System.Threading.Tasks;

namespace Zonekeeper
{
    /// <summary>Sends calls to a server: the key, timeouts, retries, and the revision that lets a client read its own writes.</summary>
    internal sealed class HttpTransport : Transport
    {
        private const int MaxConnections = 256;

        private readonly Uri address;
        private readonly ZonekeeperOptions options;
        private readonly HttpClient http;
        private readonly Random jitter = new();
        private readonly object gate = new();
        private long revision;

        public HttpTransport(Uri address, ZonekeeperOptions options)
        {
            if (!address.IsAbsoluteUri || address.Scheme is not ("http" or "https"))
                throw new ArgumentException("The address must be like http://127.0.0.1:8080.", nameof(address));
            this.address = new Uri(address.GetLeftPart(UriPartial.Path).TrimEnd('/') + "/");
            this.options = options.Copy();
            http = options.Handler == null ? new HttpClient() : new HttpClient(options.Handler, disposeHandler: false);
            http.Timeout = options.Timeout;
            if (!string.IsNullOrWhiteSpace(options.Key))
                http.DefaultRequestHeaders.Authorization = new AuthenticationHeaderValue("Bearer", options.Key.Trim());
        }

        public override long Revision
        {
            get
            {
                lock (gate) return revision;
            }
        }

        public override bool IsRemote => true;

        public override void RaiseRevision(long seen)
        {
            lock (gate) revision = Math.Max(revision, seen);
        }

        public override void Dispose()
        {
            http.Dispose();
            base.Dispose();
        }

        public override async Task<Reply> SendAsync(Call call, CancellationToken cancellation)
        {
            var mayHaveWritten = false;
            for (var retries = 0; ; retries++)
            {
                var known = Revision;
                try
                {
                    var reply = await AttemptAsync(call, known, cancellation).ConfigureAwait(false);
                    reply.ThrowIfRefused();
                    if (call.Effect != Effect.Query) NoteWrite(reply, known);
                    return reply;
                }
                catch (ZonekeeperException error)
                {
                    error.MayHaveWritten = mayHaveWritten |= call.Effect != Effect.Query && error.Status is 0 or >= 500;
                    var pause = error.RetryAfter ?? Backoff(retries);
                    var repeatable = error.IsTransient && call.Effect != Effect.SingleWrite && call.IsRetried;
                    if (!repeatable || retries >= options.MaxRetries || pause > options.MaxRetryDelay)
                    {
                        // A store that was wiped or restored may never reach that revision: fail once, not for ever.
                        if (error.Code == ErrorCodes.NotReady && call.Effect == Effect.Query) LowerRevision(known, 0);
                        throw;
                    }
                    await Task.Delay(pause > TimeSpan.Zero ? pause : TimeSpan.Zero, cancellation).ConfigureAwait(false);
                }
            }
        }

        private async Task<Reply> AttemptAsync(Call call, long minRevision, CancellationToken cancellation)
        {
            AllowParallelCalls();
            using var request = new HttpRequestMessage(call.Method, new Uri(address, call.Target));
            // .NET resends by itself a request with no content whose connection drops, so every write has some.
            // Mono does not, and there empty content fails a request whose reply comes before that has been "sent".
            if (call.Body != null || (call.Effect != Effect.Query && !Mono.IsRunning))
            {
                request.Content = new ByteArrayContent(call.Body ?? Array.Empty<byte>());
                request.Content.Headers.ContentType = new MediaTypeHeaderValue(call.ContentType);
            }
            if (call.IfRevision is long expected)
                request.Headers.IfMatch.Add(new EntityTagHeaderValue($"\"{Digits(expected)}\""));
            // A write is always made on the latest zones, and need not wait.
            if (call.Effect == Effect.Query && call.WaitsForOwnWrites && minRevision > 0)
                request.Headers.Add("Zonekeeper-Min-Revision", Digits(minRevision));
            try
            {
                using var response = await http.SendAsync(request, cancellation).ConfigureAwait(false);
                var body = response.Content == null
                    ? Array.Empty<byte>()
                    : await response.Content.ReadAsByteArrayAsync().ConfigureAwait(false);
                var headers = response.Headers;
                return new Reply((int)response.StatusCode, body, name => headers.TryGetValues(name, out var all) ? all.First() : null)
                {
                    RetryAfter = headers.RetryAfter?.Delta ?? headers.RetryAfter?.Date - (headers.Date ?? DateTimeOffset.UtcNow),
                };
            }
            catch (Exception error)
                when (error is HttpRequestException or IOException or WebException or OperationCanceledException)
            {
                cancellation.ThrowIfCancellationRequested();
                var reason = error is OperationCanceledException ? "no reply came in time" : error.GetBaseException().Message;
                var detail = $"Cannot reach zonekeeper at {address.Authority}: {reason}";
                throw new ZonekeeperException(0, ErrorCodes.Unreachable, detail, error);
            }
        }

        /// <summary>
        /// Unity's Mono sends through <c>HttpWebRequest</c>, which opens two connections to a server and queues all other
        /// calls. It forgets an idle server's settings, so this is done for every call.
        /// </summary>
        private void AllowParallelCalls()
        {
            var server = ServicePointManager.FindServicePoint(address);
            if (server.ConnectionLimit < MaxConnections) server.ConnectionLimit = MaxConnections;
        }

        private void NoteWrite(Reply reply, long knownBefore)
        {
            if (reply.Revision is not long written) return;
            // A write that began later can have a lower revision only if the store has started counting again.
            if (written < knownBefore) LowerRevision(knownBefore, written);
            else RaiseRevision(written);
        }

        private void LowerRevision(long from, long to)
        {
            lock (gate) revision = revision == from ? to : revision;
        }

        /// <summary>Partly random, so that game servers that failed together do not return together.</summary>
        private TimeSpan Backoff(int retries)
        {
            var full = Math.Min(options.RetryDelay.TotalSeconds * Math.Pow(2, retries), options.MaxRetryDelay.TotalSeconds);
            lock (gate) return TimeSpan.FromSeconds(full * (1 - (jitter.NextDouble() / 2)));
        }

        private static string Digits(long number) => number.ToString(CultureInfo.InvariantCulture);
    }
}
