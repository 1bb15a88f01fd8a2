using System.Diagnostics;
using System.Text.RegularExpressions;

namespace Zonekeeper.Tests;

/// <summary>The real binary, on a free port, with an empty memory store.</summary>
internal sealed class Server : IDisposable
{
    public const string WriteKey = "write-key-of-the-tests";
    public const string ReadKey = "read-key-of-the-tests";

    private Process process;

    private Server(Process process, string address) => (this.process, Url) = (process, "http://" + address);

    public static string Binary { get; set; } = "";

    public string Url { get; }

    public static async Task<Server> StartAsync(string listen = "127.0.0.1:0")
    {
        string[] flags = ["--listen", listen, "--store", "memory", "--log-format", "json", "--write-key", WriteKey, "--read-key", ReadKey];
        var start = new ProcessStartInfo(Binary, string.Join(" ", flags)) { UseShellExecute = false, RedirectStandardError = true };
        start.Environment["RUST_LOG"] = "info";
        var process = Process.Start(start)!;
        var log = "";
        while (await process.StandardError.ReadLineAsync() is string line)
        {
            log += line + "\n";
            if (Regex.Match(line, "\"address\":\"([^\"]+)\"") is not { Success: true } address) continue;
            _ = process.StandardError.ReadToEndAsync();
            return new Server(process, address.Groups[1].Value);
        }
        throw new InvalidOperationException("the server did not start:\n" + log);
    }

    /// <summary>Starts again on the same port, with no zones.</summary>
    public async Task RestartAsync(Func<Task>? meanwhile = null)
    {
        Dispose();
        if (meanwhile != null) await meanwhile();
        process = (await StartAsync(new Uri(Url).Authority)).process;
    }

    public void Dispose()
    {
        process.Kill();
        process.WaitForExit();
    }
}
