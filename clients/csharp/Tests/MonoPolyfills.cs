// What the tests use of .NET 8, and Mono lacks.
#if NETSTANDARD
namespace System.Runtime.CompilerServices
{
    [AttributeUsage(AttributeTargets.Parameter)]
    internal sealed class CallerArgumentExpressionAttribute(string parameterName) : Attribute
    {
        public string ParameterName => parameterName;
    }
}

namespace Zonekeeper.Tests
{
    internal sealed class TaskCompletionSource : TaskCompletionSource<bool>
    {
        public void SetResult() => SetResult(true);
    }

    internal static class MonoPolyfills
    {
        public static IEnumerable<T> Order<T>(this IEnumerable<T> items) => items.OrderBy(item => item);

        public static async Task WaitAsync(this Task task, CancellationToken cancellation) =>
            await await Task.WhenAny(task, Task.Delay(Timeout.Infinite, cancellation));

        public static async Task WaitAsync(this Task task, TimeSpan timeout)
        {
            if (await Task.WhenAny(task, Task.Delay(timeout)) != task) throw new TimeoutException();
            await task;
        }
    }
}
#endif
