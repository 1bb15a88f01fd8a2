#nullable enable
using UnityEngine;

namespace Zonekeeper.Components
{
    /// <summary>Chooses where the zones of all the components are. With none in the scene, they are on a server.</summary>
    [DefaultExecutionOrder(-1000)]
    public sealed class ZonekeeperSettings : MonoBehaviour
    {
        [SerializeField, Tooltip("Local needs no server. Server and Mirror use the one that ZONEKEEPER_URL names.")]
        private ZoneSource source = ZoneSource.Local;

        [SerializeField, Tooltip("The world of the components that name none.")]
        private string world = "default";

        [SerializeField, Tooltip("For Local: an export to start with, if any.")]
        private TextAsset? export;

        private void Awake() => ZonekeeperConnection.Use(source, world, export != null ? export.bytes : null);
    }
}
