using System.Diagnostics;
using System.Runtime.CompilerServices;

namespace Zonekeeper.Tests;

internal static class Check
{
    public static readonly TimeSpan Patience = TimeSpan.FromSeconds(20);

    public static void True(bool condition, [CallerArgumentExpression(nameof(condition))] string text = "")
    {
        if (!condition) throw new InvalidOperationException($"not true: {text}");
    }

    public static void Equal<T>(T expected, T actual) => True(Equals(expected, actual), $"{actual} is {expected}");

    public static void Near(double expected, double actual, double within = 1e-9) =>
        True(Math.Abs(expected - actual) <= within, $"{actual} is near {expected}");

    public static void Same<T>(IEnumerable<T> expected, IEnumerable<T> actual) =>
        True(expected.SequenceEqual(actual), $"[{string.Join("; ", actual)}] is [{string.Join("; ", expected)}]");

    public static async Task<T> Throws<T>(Func<Task> call) where T : Exception
    {
        try
        {
            await call();
        }
        catch (T error)
        {
            return error;
        }
        throw new InvalidOperationException($"no {typeof(T).Name} was thrown");
    }

    public static async Task<ZonekeeperException> Fails(string code, Func<Task> call)
    {
        var error = await Throws<ZonekeeperException>(call);
        True(error.Code == code, $"{error.Code} ({error.Message}) is {code}");
        return error;
    }

    /// <summary>Plays frames until one returns true.</summary>
    public static async Task Frames(Func<bool> frame, [CallerArgumentExpression(nameof(frame))] string text = "")
    {
        for (var clock = Stopwatch.StartNew(); !frame(); await Task.Delay(1)) True(clock.Elapsed < Patience, $"in time, {text}");
    }
}
