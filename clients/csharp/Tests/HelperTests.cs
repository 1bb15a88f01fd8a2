namespace Zonekeeper.Tests;

internal sealed class HelperTests : Scenario
{
    public async Task TheBufferNeverWaitsAndNeverRepeats()
    {
        await PutPond();
        var release = new TaskCompletionSource();
        Network.Next(Network.HoldUntil(release.Task));
        using var buffer = new SampleBuffer(Client, "pond", batchSize: 8, new SampleOptions { Seed = "farm", Margin = 0.5 });
        Check.True(!buffer.TryTake(out _) && !buffer.TryTake(out _));
        await Check.Frames(() => !buffer.TryTake(out _) && !Network.Requests.IsEmpty);
        Check.Equal(1, Network.Requests.Count);
        release.SetResult();
        var points = await Take(buffer, 30);
        Check.Equal(30, points.Distinct().Count(point => InPond(point, 0.5)));
        using var twin = new SampleBuffer(Client, "pond", batchSize: 8, new SampleOptions { Seed = "farm", Margin = 0.5 });
        Check.Same(points, await Take(twin, 30));

        await Client.PutZoneAsync("pond", Box(20, 20, 30, 30));
        buffer.Clear();
        Check.True((await Take(buffer, 10)).All(point => point.X > 20));
    }

    public async Task TheBufferReportsAFailureAndRecovers()
    {
        using var buffer = new SampleBuffer(Client, "pond");
        var failures = new List<Exception>();
        buffer.Failed += failures.Add;
        await Check.Frames(() => !buffer.TryTake(out _) && failures.Count > 0);
        Check.Equal(ErrorCodes.ZoneNotFound, ((ZonekeeperException)failures[0]).Code);
        await PutPond();
        Check.True(InPond((await Take(buffer, 1))[0]) && buffer.LastError == null);
    }

    public async Task TheTrackerPairsEveryEnterWithALeave()
    {
        await Client.PutZoneAsync("west", Box(0, 0, 10, 10));
        await Client.PutZoneAsync("bridge", Box(14, 0, 16, 10));
        await Client.PutZoneAsync("east", Box(20, 0, 30, 10));
        var options = new TransitionOptions { ExitMargin = 0.5 };
        using var tracker = new ZoneTracker<string>(Client, options) { Interval = TimeSpan.Zero };
        var events = new List<string>();
        tracker.Entered += (mover, zone) => events.Add($"{mover}>{zone}");
        tracker.Left += (mover, zone) => events.Add($"{mover}<{zone}");
        async Task Expect(params string[] expected)
        {
            // By the third request from now, one that was sent after this moment has been applied.
            var sent = Network.Requests.Count;
            await Check.Frames(() =>
            {
                tracker.Update();
                return Network.Requests.Count >= sent + 3;
            });
            Check.Same(expected, events);
            events.Clear();
        }

        tracker.Move("cow", new(-50, 0));
        tracker.Move("cat", new(5, 5));
        await Expect("cat>west");
        tracker.Move("cat", new(10.25, 5));
        await Expect();
        Network.Next(Network.Answer(500, "oops"));
        tracker.Move("cat", new(25, 5));
        await Expect("cat<west", "cat>bridge", "cat<bridge", "cat>east");
        tracker.Teleport("cat", new(5, 5));
        await Expect("cat<east", "cat>west");
        await Client.DeleteZoneAsync("west");
        await Expect("cat<west");
        tracker.Move("cat", new(15, 5));
        await Expect("cat>bridge");
        Check.Same(["bridge"], tracker.ZonesOf("cat"));
        tracker.Remove("cat");
        await Expect("cat<bridge");
        await Check.Throws<ArgumentException>(() => Task.Run(() => tracker.Move("cow", new(double.NaN, 0))));
    }

    public async Task AWandererKeepsItsMarginAndItsSpeed()
    {
        await PutPond();
        var options = new WanderOptions { Margin = 0.5, Seed = "duck" };
        using var wanderer = new Wanderer(Client, "pond", new(-3, 3, 7), options) { Speed = 4, RestSeconds = 0.1 };
        var walked = 0.0;
        await Check.Frames(() =>
        {
            var (from, to) = (wanderer.Position, wanderer.Advance(0.1));
            var step = Hypot(to.X - from.X, to.Y - from.Y);
            Check.True(InPond(to, 0.5) && to.Z == 7 && step <= 0.4 + 1e-9, $"{from} to {to} is allowed");
            return (walked += step) > 60;
        });
    }

    public async Task AWithdrawalWaitsForTheWriteUnderWay()
    {
        using var publisher = new ZonePublisher(Client, "pen");
        var release = new TaskCompletionSource();
        Network.Next(Network.HoldUntil(release.Task));
        publisher.Publish(Box(0, 0, 1, 1));
        publisher.Update();
        var withdrawal = publisher.WithdrawAsync();
        release.SetResult();
        await withdrawal;
        Check.Same([HttpMethod.Put, HttpMethod.Delete], Network.Writes);

        Network.Next();
        await Check.Frames(() =>
        {
            publisher.Publish(Box(0, 0, 1, 1));
            publisher.Update();
            return publisher.IsPublished;
        });
        publisher.Update();
        Check.Same([HttpMethod.Put], Network.Writes);
        Check.Equal(1, (await Client.GetZoneAsync("pen")).Area);
    }

    public async Task PointsThatWaitFollowTheirZone()
    {
        await Client.PutZoneAsync("pond", Box(0, 0, 1, 1));
        using var buffer = new SampleBuffer(Client, "pond");
        Check.True((await Take(buffer, 1))[0].X <= 1);

        // With no poll meanwhile: by the second request from now, the reply to the first is in place.
        await Client.PutZoneAsync("pond", Box(20, 20, 30, 30));
        Network.Next();
        await Check.Frames(() => Network.Requests.Count >= 2);
        Check.True(buffer.TryTake(out var point) && point.X >= 20);

        await Client.DeleteZoneAsync("pond");
        Network.Next();
        await Check.Frames(() => Network.Requests.Count >= 2);
        Check.True(!buffer.TryTake(out _));
    }

    public async Task AMoverThatChangesWorldLeavesOneSpawnAndEntersTheOther()
    {
        var cave = Client.InWorld(Client.World + ":cave");
        await Client.PutZoneAsync("spawn", Box(0, 0, 10, 10));
        await cave.PutZoneAsync("spawn", Box(0, 0, 10, 10));
        await cave.PutZoneAsync("lava", Box(20, 0, 30, 10));
        using var tracker = new ZoneTracker<string>(Client) { Interval = TimeSpan.Zero };
        var events = new List<string>();
        tracker.Entered += (mover, zone) => events.Add($"{mover}>{zone}");
        tracker.Left += (mover, zone) => events.Add($"{mover}<{zone}");
        Task Events(int count) => Check.Frames(() =>
        {
            tracker.Update();
            return events.Count >= count;
        });

        tracker.Move("ada", new(5, 5));
        await Events(1);
        tracker.Teleport("ada", new(5, 5), cave.World);
        await Events(3);
        tracker.Move("bob", new(25, 5));
        tracker.Move("ada", new(25, 5));
        await Events(5);
        Check.Same(["ada>spawn", "ada<spawn", "ada>spawn", "ada<spawn", "ada>lava"], events);
        Check.Same([], tracker.ZonesOf("bob"));
    }

    private static async Task<List<ZonePoint>> Take(SampleBuffer buffer, int count)
    {
        var points = new List<ZonePoint>();
        await Check.Frames(() =>
        {
            if (buffer.TryTake(out var point)) points.Add(point);
            return points.Count == count;
        });
        return points;
    }
}
