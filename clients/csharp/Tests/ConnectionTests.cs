using System.Net;
using System.Net.Sockets;

namespace Zonekeeper.Tests;

internal sealed class ConnectionTests : Scenario
{
    public async Task TenSlowCallsAreAllSentAtOnce()
    {
        // A server that never answers, so each call needs a connection of its own.
        var listener = new TcpListener(IPAddress.Loopback, 0);
        listener.Start();
        var connections = new List<TcpClient>();
        using var cancellation = new CancellationTokenSource();
        try
        {
            using var client = Connect(_ => { }, $"http://{listener.LocalEndpoint}");
            var calls = Enumerable.Range(0, 10).Select(_ => client.GetZoneAsync("pond", cancellation: cancellation.Token)).ToArray();
            await Check.Frames(() =>
            {
                while (listener.Pending()) connections.Add(listener.AcceptTcpClient());
                return connections.Count == calls.Length;
            });
        }
        finally
        {
            cancellation.Cancel();
            connections.ForEach(connection => connection.Dispose());
            listener.Stop();
        }
    }
}
