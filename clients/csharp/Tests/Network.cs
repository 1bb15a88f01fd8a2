using System.Collections.Concurrent;
using System.Net;

namespace Zonekeeper.Tests;

/// <summary>What happens to one request, in place of its simply being sent.</summary>
internal delegate Task<HttpResponseMessage> Fault(Func<Task<HttpResponseMessage>> send, CancellationToken cancellation);

/// <summary>Stands between the client and the real server: it notes each request, and spoils the next ones as told.</summary>
internal sealed class Network() : DelegatingHandler(PlatformHandler())
{
    private readonly ConcurrentQueue<Fault> faults = new();

    public static Fault LoseReply => async (send, _) =>
    {
        (await send()).Dispose();
        throw new HttpRequestException("the connection was reset");
    };

    public static Fault Silence => HoldUntil(new TaskCompletionSource().Task);

    public ConcurrentQueue<HttpRequestMessage> Requests { get; } = new();

    /// <summary>The methods of those requests that are neither a <c>GET</c> nor a dry run.</summary>
    public IEnumerable<HttpMethod> Writes =>
        from request in Requests
        where request.Method != HttpMethod.Get && !request.RequestUri!.Query.Contains("dry_run")
        select request.Method;

    public static Fault HoldUntil(Task release) => async (send, cancellation) =>
    {
        await release.WaitAsync(cancellation);
        return await send();
    };

    public static Fault Answer(int status, string body, string? retryAfter = null) => (_, _) =>
    {
        var response = new HttpResponseMessage((HttpStatusCode)status) { Content = new StringContent(body) };
        if (retryAfter != null) response.Headers.Add("Retry-After", retryAfter);
        return Task.FromResult(response);
    };

    public static Fault Overloaded(string? retryAfter = null) =>
        Answer(503, """{"code":"overloaded","detail":"busy"}""", retryAfter);

    /// <summary>On Mono, the handler that Unity has, which sends through <c>HttpWebRequest</c>.</summary>
    private static HttpClientHandler PlatformHandler()
    {
#if NETSTANDARD
        const string Name = "System.Net.Http.WebRequestHandler, System.Net.Http.WebRequest, Version=4.0.0.0, PublicKeyToken=b03f5f7f11d50a3a";
        var handler = (HttpClientHandler)Activator.CreateInstance(Type.GetType(Name, throwOnError: true));
#else
        var handler = new HttpClientHandler();
#endif
        handler.UseProxy = false;
        return handler;
    }

    public void Next(params Fault[] next)
    {
        Requests.Clear();
        foreach (var fault in next) faults.Enqueue(fault);
    }

    protected override Task<HttpResponseMessage> SendAsync(HttpRequestMessage request, CancellationToken cancellationToken)
    {
        Requests.Enqueue(request);
        Task<HttpResponseMessage> Send() => base.SendAsync(request, cancellationToken);
        return faults.TryDequeue(out var fault) ? fault(Send, cancellationToken) : Send();
    }
}
