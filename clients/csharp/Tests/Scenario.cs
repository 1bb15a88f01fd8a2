namespace Zonekeeper.Tests;

/// <summary>What each test starts with: a client of a world of its own.</summary>
internal abstract class Scenario : IDisposable
{
    protected Server Server { get; private set; } = null!;

    protected ZonekeeperClient Client { get; private set; } = null!;

    protected Network Network { get; } = new();

    public void Begin(Server server, string world)
    {
        Server = server;
        Client = Connect(options => options.World = world);
    }

    public void Dispose()
    {
        Client.Dispose();
        Network.Dispose();
    }

    protected static ZoneDefinition Box(double left, double bottom, double right, double top, params string[] tags) =>
        new() { Shape = ZoneShape.Rect(new(left, bottom), new(right, top)), Tags = tags };

    protected ZonekeeperClient Connect(Action<ZonekeeperOptions> configure, string? url = null)
    {
        var options = new ZonekeeperOptions
        {
            Key = Server.WriteKey,
            World = Client?.World ?? "default",
            Handler = Network,
            RetryDelay = TimeSpan.FromMilliseconds(1),
        };
        configure(options);
        return new ZonekeeperClient(url ?? Server.Url, options);
    }

    /// <summary>The square from -5 to 5, with a hole from -1 to 1.</summary>
    protected Task<ZoneSummary> PutPond() => Client.PutZoneAsync("pond", new ZoneDefinition
    {
        Shape = ZoneShape.Polygon([new(-5, -5), new(5, -5), new(5, 5), new(-5, 5)], new ZonePoint[] { new(-1, -1), new(1, -1), new(1, 1), new(-1, 1) }),
        Tags = ["water"],
    });

    protected static double Hypot(double x, double y) => Math.Sqrt((x * x) + (y * y));

    protected static bool InPond(ZonePoint point, double margin = 0)
    {
        var (x, y) = (Math.Abs(point.X), Math.Abs(point.Y));
        var fromHole = Hypot(Math.Max(x - 1, 0), Math.Max(y - 1, 0));
        return Math.Max(x, y) <= 5 - margin + 1e-6 && Math.Max(x, y) >= 1 - 1e-6 && fromHole >= margin - 1e-6;
    }
}
