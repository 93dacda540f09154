#nullable enable
using System;

namespace Questd
{
    /// <summary>A place in a zone, in the server's units.</summary>
    public readonly struct MapPoint
    {
        internal MapPoint(double x, double y, double z)
        {
            X = x;
            Y = y;
            Z = z;
        }

        /// <summary>Along the map's rows.</summary>
        public double X { get; }

        /// <summary>Along the map's columns.</summary>
        public double Y { get; }

        /// <summary>The height in a zone where clients move, and otherwise 0.</summary>
        public double Z { get; }

        /// <summary>Its three coordinates.</summary>
        public override string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z})");
    }

    /// <summary>Works out positions, since the server sends nothing while a thing moves as it said. It does not allocate.</summary>
    public static class Movement
    {
        /// <summary>Where one of <c>actors</c> is at game time <paramref name="t"/>. It stops at the last point that was sent.</summary>
        public static MapPoint ActorAt(JsonValue actor, double t)
        {
            JsonValue pos = actor["pos"], motion = actor["motion"], corners = motion["then"];
            double x = pos[0].AsDouble(), y = pos[1].AsDouble(), z = pos[2].AsDouble();
            double left = motion["speed"].AsDouble() * Math.Max(0, t - motion["start"].AsDouble()) / 1000;
            int passed = 0;
            for (var to = motion["to"]; !to.IsNull; to = corners[passed++])
            {
                double dx = to[0].AsDouble() - x, dy = to[1].AsDouble() - y;
                double length = Math.Sqrt(dx * dx + dy * dy);
                if (left < length) return new MapPoint(x + dx * left / length, y + dy * left / length, z);
                left -= length;
                (x, y) = (to[0].AsDouble(), to[1].AsDouble());
            }
            return new MapPoint(x, y, z);
        }

        /// <summary>Where one of <c>projectiles</c> is at game time <paramref name="t"/>.</summary>
        public static MapPoint ProjectileAt(JsonValue projectile, double t)
        {
            double x = projectile["pos"][0].AsDouble(), y = projectile["pos"][1].AsDouble();
            double speed = projectile["speed"].AsDouble(), heading = projectile["heading"].AsDouble(), curve = projectile["curve"].AsDouble();
            double seconds = Math.Max(0, Math.Min(t, projectile["ends"].AsDouble(t)) - projectile["start"].AsDouble()) / 1000;
            if (curve == 0) return new MapPoint(x + speed * seconds * Math.Cos(heading), y + speed * seconds * Math.Sin(heading), 0);
            double turned = heading + curve * seconds, radius = speed / curve;
            return new MapPoint(x + radius * (Math.Sin(turned) - Math.Sin(heading)), y + radius * (Math.Cos(heading) - Math.Cos(turned)), 0);
        }
    }
}
