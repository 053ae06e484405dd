//! The choices of fragment lighting.

choices! {
    /// Which of the lighting tables are in use.
    LightingLayers {
        Config0 = 0 "config0",
        Config1 = 1 "config1",
        Config2 = 2 "config2",
        Config3 = 3 "config3",
        Config4 = 4 "config4",
        Config5 = 5 "config5",
        Config6 = 6 "config6",
        Config7 = 8 "config7",
    }
    /// Which of a surface's vectors a bump texture gives.
    BumpMode {
        Off = 0 "off",
        Normal = 1 "normal",
        Tangent = 2 "tangent",
    }
    /// One of the lighting tables. Each light has its own for its spot and its distance.
    LightingTable {
        D0 = 0 "d0",
        D1 = 1 "d1",
        Fresnel = 3 "fresnel",
        Blue = 4 "blue",
        Green = 5 "green",
        Red = 6 "red",
        Spot0 = 8 "spot0",
        Spot1 = 9 "spot1",
        Spot2 = 10 "spot2",
        Spot3 = 11 "spot3",
        Spot4 = 12 "spot4",
        Spot5 = 13 "spot5",
        Spot6 = 14 "spot6",
        Spot7 = 15 "spot7",
        Distance0 = 16 "distance0",
        Distance1 = 17 "distance1",
        Distance2 = 18 "distance2",
        Distance3 = 19 "distance3",
        Distance4 = 20 "distance4",
        Distance5 = 21 "distance5",
        Distance6 = 22 "distance6",
        Distance7 = 23 "distance7",
    }
    /// The cosine that indexes a lighting table: between two of the normal, the view, the light and the vector
    /// halfway; between the light and a spotlight's axis; or between the tangent and the projected half vector.
    LookupInput {
        NormalHalf = 0 "normal_half",
        ViewHalf = 1 "view_half",
        NormalView = 2 "normal_view",
        LightNormal = 3 "light_normal",
        Spot = 4 "spot",
        CosPhi = 5 "cos_phi",
    }
    /// What a lighting table's result is multiplied by.
    LookupScale {
        Quarter = 6 "quarter",
        Half = 7 "half",
        X1 = 0 "x1",
        X2 = 1 "x2",
        X4 = 2 "x4",
        X8 = 3 "x8",
    }
}

impl LightingLayers {
    /// Whether `table` is in use under this configuration (documented: 3dbrew, `GPUREG_LIGHTING_CONFIG0`).
    /// [`ALL`](Self::ALL) has the quickest configurations first.
    pub const fn has(self, table: LightingTable) -> bool {
        use LightingLayers::*;
        use LightingTable::*;
        match table {
            D0 => !matches!(self, Config1),
            D1 => matches!(self, Config2 | Config3 | Config4 | Config6 | Config7),
            Fresnel => matches!(self, Config1 | Config3 | Config5 | Config6 | Config7),
            Red => !matches!(self, Config3),
            Green | Blue => matches!(self, Config4 | Config5 | Config7),
            Spot0 | Spot1 | Spot2 | Spot3 | Spot4 | Spot5 | Spot6 | Spot7 => !matches!(self, Config2 | Config3),
            Distance0 | Distance1 | Distance2 | Distance3 | Distance4 | Distance5 | Distance6 | Distance7 => true,
        }
    }

    /// Whether a table can take the cosine between the tangent and the projected half vector.
    pub const fn has_cos_phi(self) -> bool {
        matches!(self, Self::Config7)
    }
}
