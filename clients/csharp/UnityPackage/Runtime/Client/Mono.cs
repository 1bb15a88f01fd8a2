#nullable enable
using System;
using System.Globalization;
using System.Numerics;

namespace Zonekeeper
{
    /// <summary>Makes up for how Mono, which Unity runs on, differs from .NET.</summary>
    internal static class Mono
    {
        private const int FractionBits = 52;

        /// <summary>The power of two of the smallest double.</summary>
        private const int LeastExponent = -1074;

        private static readonly char[] Exponents = { 'e', 'E' };

        public static readonly bool IsRunning = Type.GetType("Mono.Runtime") != null;

        /// <summary>
        /// The double that is nearest to <paramref name="text"/>. Mono's <paramref name="parsed"/> can be its neighbour, which
        /// would move a point off its boundary. This is Clinger's Algorithm R ("How to read floating point numbers
        /// accurately", 1990): step until the exact value lies between the midpoints on either side.
        /// </summary>
        public static double Nearest(string text, double parsed)
        {
            if (!double.IsNormal(parsed)) return parsed;
            var bits = BitConverter.DoubleToInt64Bits(Math.Abs(parsed));
            var roundsAbove = Comparison(text);
            while (roundsAbove(bits)) bits++;
            while (!roundsAbove(bits - 1)) bits--;
            return Math.Sign(parsed) * BitConverter.Int64BitsToDouble(bits);
        }

        private static Func<long, bool> Comparison(string text)
        {
            var parts = text.TrimStart('-').Split(Exponents);
            var point = parts[0].IndexOf('.');
            var digits = BigInteger.Parse(point < 0 ? parts[0] : parts[0].Remove(point, 1), CultureInfo.InvariantCulture);
            var exponent = (parts.Length > 1 ? int.Parse(parts[1], CultureInfo.InvariantCulture) : 0)
                - (point < 0 ? 0 : parts[0].Length - point - 1);
            return bits => RoundsAbove(digits, exponent, bits);
        }

        /// <summary>Halfway from the double with these bits to the next: midpoint × 2^shift.</summary>
        public static (long Midpoint, int Shift) MidpointAbove(long bits)
        {
            var stepsOfExponent = Math.Max((int)(bits >> FractionBits) - 1, 0);
            var significand = bits - ((long)stepsOfExponent << FractionBits);
            return ((2 * significand) + 1, LeastExponent + stepsOfExponent - 1);
        }

        /// <summary>Whether digits × 10^exponent rounds to a greater double than the one with these bits. A tie goes to even.</summary>
        private static bool RoundsAbove(BigInteger digits, int exponent, long bits)
        {
            var (midpoint, shift) = MidpointAbove(bits);
            var left = (digits * BigInteger.Pow(10, Math.Max(exponent, 0))) << Math.Max(-shift, 0);
            var right = (midpoint * BigInteger.Pow(10, Math.Max(-exponent, 0))) << Math.Max(shift, 0);
            return left > right || (left == right && bits % 2 == 1);
        }
    }
}
