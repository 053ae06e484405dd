//! The choices of the rasterizer.

choices! {
    /// Which triangles are dropped. Front faces run counter-clockwise.
    Culling {
        None = 0 "none",
        Front = 1 "front",
        Back = 2 "back",
    }
    /// Which side of the scissor box is kept.
    Scissor {
        Off = 0 "off",
        Outside = 1 "outside",
        Inside = 3 "inside",
    }
    /// How a fragment's depth must compare in the early depth test.
    EarlyComparison {
        GreaterEqual = 0 "greater_equal",
        Greater = 1 "greater",
        LessEqual = 2 "less_equal",
        Less = 3 "less",
    }
    /// What one component of a shader's output means.
    Semantic {
        PositionX = 0 "position_x",
        PositionY = 1 "position_y",
        PositionZ = 2 "position_z",
        PositionW = 3 "position_w",
        QuaternionX = 4 "quaternion_x",
        QuaternionY = 5 "quaternion_y",
        QuaternionZ = 6 "quaternion_z",
        QuaternionW = 7 "quaternion_w",
        ColorR = 8 "color_r",
        ColorG = 9 "color_g",
        ColorB = 10 "color_b",
        ColorA = 11 "color_a",
        Texcoord0U = 12 "texcoord0_u",
        Texcoord0V = 13 "texcoord0_v",
        Texcoord0W = 16 "texcoord0_w",
        Texcoord1U = 14 "texcoord1_u",
        Texcoord1V = 15 "texcoord1_v",
        Texcoord2U = 22 "texcoord2_u",
        Texcoord2V = 23 "texcoord2_v",
        ViewX = 18 "view_x",
        ViewY = 19 "view_y",
        ViewZ = 20 "view_z",
        Unused = 31 "unused",
    }
}
