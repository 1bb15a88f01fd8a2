#nullable enable
using System;
using System.Globalization;

namespace Zonekeeper
{
    /// <summary>Reads a number to the nearest double. The runtime's parser is left the unusual ones, since Mono's is very slow.</summary>
    internal static class Decimals
    {
        /// <summary>With no more decimal places, a step from one double to the next changes a comparison by less than 2^50.</summary>
        private const int MostPlaces = 21;

        private const double MostSize = 1e9;

        /// <summary>Up to here, a whole number is exact as a double.</summary>
        private const long MostExact = 1L << 53;

        public static double Read(string source, int start, int end)
        {
            if (ReadPlain(source, source[start] == '-' ? start + 1 : start, end) is double size) return source[start] == '-' ? -size : size;
            var parsed = double.Parse(source.AsSpan(start, end - start), NumberStyles.Float, CultureInfo.InvariantCulture);
            return Mono.IsRunning ? Mono.Nearest(source[start..end], parsed) : parsed;
        }

        /// <summary>Digits with at most a point among them, as nearly all coordinates are. Null for any other text.</summary>
        private static double? ReadPlain(string source, int start, int end)
        {
            var (digits, point) = (0L, -1);
            for (var at = start; at < end; at++)
            {
                var digit = source[at] - '0';
                if (digit is >= 0 and <= 9 && digits < long.MaxValue / 10) digits = (10 * digits) + digit;
                else if (source[at] == '.' && point < 0 && at > start) point = at;
                else return null;
            }
            var (places, fives) = (point < 0 ? 0 : end - point - 1, 1L);
            if (start == end || places > MostPlaces) return null;
            for (var i = 0; i < places; i++) fives *= 5;
            // The divisor is exact. If the digits are too, dividing rounds once.
            var guess = digits / ((double)fives * (1L << places));
            if (digits <= MostExact) return guess;
            if (guess > MostSize) return null;

            // Otherwise it may be a step or two out, which is mended as in Mono.Nearest.
            var bits = BitConverter.DoubleToInt64Bits(guess);
            while (RoundsAbove(digits, places, fives, bits)) bits++;
            while (!RoundsAbove(digits, places, fives, bits - 1)) bits--;
            return BitConverter.Int64BitsToDouble(bits);
        }

        /// <summary>
        /// Whether the number rounds to a greater double than the one with these bits. The two sides overflow, but they are so
        /// close that their difference does not.
        /// </summary>
        private static bool RoundsAbove(long digits, int places, long fives, long bits)
        {
            var (midpoint, shift) = Mono.MidpointAbove(bits);
            var left = -shift - places < 64 ? digits << (-shift - places) : 0;
            var difference = unchecked(left - (midpoint * fives));
            return difference > 0 || (difference == 0 && bits % 2 == 1);
        }
    }
}
