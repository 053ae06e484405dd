//! The words of the DMA unit's records. A decoder gives nothing for a value that has no meaning.

use magpie_cmdlist::{
    BlockCopy, ColorFormat, ConvertPixels, Downscale, Fill, FillUnit, FillWidth, Lines, PixelFormat, PixelSetting,
    StoreParameter, Tiling, Transfer,
};

// The file's codes are the positions in these tables, whatever becomes of the enums.
const FILL_UNITS: [FillUnit; 2] = [FillUnit::First, FillUnit::Second];
const TILINGS: [Tiling; 3] = [Tiling::TiledToLinear, Tiling::LinearToTiled, Tiling::TiledToTiled];
const DOWNSCALES: [Downscale; 3] = [Downscale::None, Downscale::X, Downscale::Xy];
const FLAGS: [bool; 2] = [false, true];

fn code<T: PartialEq>(table: &[T], value: T) -> u32 {
    table.iter().take_while(|&entry| *entry != value).count() as u32
}

fn entry<T: Copy>(table: &[T], code: u32) -> Option<T> {
    table.get(code as usize).copied()
}

pub fn encode_fill(fill: &Fill) -> [u32; 5] {
    [fill.address, fill.size, fill.value, fill.width.bytes() as u32, code(&FILL_UNITS, fill.unit)]
}

pub fn decode_fill([address, size, value, width, unit]: [u32; 5]) -> Option<Fill> {
    Some(Fill { address, size, value, width: FillWidth::from_bytes(width as usize)?, unit: entry(&FILL_UNITS, unit)? })
}

pub fn encode_transfer(transfer: &Transfer) -> [u32; 11] {
    [
        transfer.source,
        transfer.source_format.transfer_code(),
        transfer.source_width.into(),
        transfer.target,
        transfer.target_format.transfer_code(),
        transfer.width.into(),
        transfer.height.into(),
        code(&TILINGS, transfer.tiling),
        code(&DOWNSCALES, transfer.downscale),
        transfer.flip.into(),
        transfer.block32.into(),
    ]
}

pub fn decode_transfer(words: [u32; 11]) -> Option<Transfer> {
    let [source, source_format, source_width, target, target_format, width, height, tiling, downscale, flip, block32] =
        words;
    Some(Transfer {
        source,
        source_format: ColorFormat::from_transfer_code(source_format)?,
        source_width: source_width.try_into().ok()?,
        target,
        target_format: ColorFormat::from_transfer_code(target_format)?,
        width: width.try_into().ok()?,
        height: height.try_into().ok()?,
        tiling: entry(&TILINGS, tiling)?,
        downscale: entry(&DOWNSCALES, downscale)?,
        flip: entry(&FLAGS, flip)?,
        block32: entry(&FLAGS, block32)?,
    })
}

pub fn encode_block_copy(&BlockCopy { source, target, total }: &BlockCopy) -> [u32; 7] {
    let side = |lines: Lines| [lines.address, lines.unit as u32, lines.interval as u32];
    let ([source, source_unit, source_interval], [target, target_unit, target_interval]) = (side(source), side(target));
    [source, source_unit, source_interval, target, target_unit, target_interval, total as u32]
}

pub fn decode_block_copy(words: [u32; 7]) -> BlockCopy {
    let side = |at: usize| Lines { address: words[at], unit: words[at + 1] as i32, interval: words[at + 2] as i32 };
    BlockCopy { source: side(0), target: side(3), total: words[6] as i32 }
}

pub fn encode_pixel_store(setting: &PixelSetting) -> [u32; 2] {
    [setting.parameter.code(), setting.value as u32]
}

pub fn decode_pixel_store([parameter, value]: [u32; 2]) -> Option<PixelSetting> {
    Some(PixelSetting { parameter: StoreParameter::from_code(parameter)?, value: value as i32 })
}

pub fn encode_convert_pixels(convert: &ConvertPixels) -> [u32; 6] {
    let ConvertPixels { source, source_format, target, target_format, width, height } = *convert;
    [source, source_format.code(), target, target_format.code(), width, height]
}

pub fn decode_convert_pixels([source, from, target, to, width, height]: [u32; 6]) -> Option<ConvertPixels> {
    let (source_format, target_format) = (PixelFormat::from_code(from)?, PixelFormat::from_code(to)?);
    Some(ConvertPixels { source, source_format, target, target_format, width, height })
}
