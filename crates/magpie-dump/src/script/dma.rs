//! The statements for the DMA unit, in both directions.

use std::fmt::Display;

use magpie_cmdlist::{
    BlockCopy, ColorFormat, ConvertPixels, Downscale, Error, Fill, FillUnit, FillWidth, Lines, PixelFormat,
    PixelSetting, PixelStore, StoreParameter, Tiling, Transfer,
};

use super::error::Parsed;
use super::lines::{Word, Words, variant_name};
use super::number;

const FILL_WIDTHS: [(&str, FillWidth); 3] =
    [("16", FillWidth::Bits16), ("24", FillWidth::Bits24), ("32", FillWidth::Bits32)];
const FILL_UNITS: [(&str, FillUnit); 2] = [("0", FillUnit::First), ("1", FillUnit::Second)];
const TILINGS: [Tiling; 3] = [Tiling::TiledToLinear, Tiling::LinearToTiled, Tiling::TiledToTiled];
const DOWNSCALES: [Downscale; 3] = [Downscale::None, Downscale::X, Downscale::Xy];

/// ` option=name`, unless `value` is the default.
fn option_text<T: PartialEq + Default>(option: &str, value: T, name: impl Display) -> String {
    if value == T::default() { String::new() } else { format!(" {option}={name}") }
}

pub fn fill(words: &mut Words<'_>) -> Parsed<Fill> {
    let [address, size, value] = words.arguments(["ADDRESS", "SIZE", "VALUE"])?;
    let mut fill =
        Fill { address: address.unsigned()?, size: size.unsigned()?, value: value.unsigned()?, ..Fill::default() };
    while let Some(option) = words.next() {
        match option.lowercase().as_str() {
            "bits" => fill.width = words.value()?.one_of(&FILL_WIDTHS)?,
            "unit" => fill.unit = words.value()?.one_of(&FILL_UNITS)?,
            _ => return Err(option.expected_one_of(["bits", "unit"])),
        }
    }
    let cause = |refusal: Error| format!("{}: a fill lies in VRAM, and begins and ends on 16 bytes", refusal.name());
    fill.validate().map(|()| fill).map_err(|refusal| address.through(size).error(cause(refusal)))
}

pub fn fill_text(&Fill { address, size, value, width, unit }: &Fill) -> String {
    let options = option_text("bits", width, 8 * width.bytes()) + &option_text("unit", unit, unit as u8);
    format!("fill {address:#010x} {size} {value:#010x}{options}")
}

pub fn transfer(words: &mut Words<'_>) -> Parsed<Transfer> {
    let [source, source_format, target, target_format, width, height] =
        words.arguments(["SOURCE", "FORMAT", "TARGET", "FORMAT", "WIDTH", "HEIGHT"])?;
    let length = |word: Word<'_>| word.up_to(u16::MAX.into()).map(|length| length as u16);
    let mut transfer = Transfer::new(source.unsigned()?, target.unsigned()?, length(width)?, length(height)?);
    transfer.source_format = source_format.variant(&ColorFormat::ALL)?;
    transfer.target_format = target_format.variant(&ColorFormat::ALL)?;
    while let Some(option) = words.next() {
        match option.lowercase().as_str() {
            "source_width" => transfer.source_width = length(words.value()?)?,
            "tiling" => transfer.tiling = words.value()?.variant(&TILINGS)?,
            "downscale" => transfer.downscale = words.value()?.variant(&DOWNSCALES)?,
            "flip" => transfer.flip = true,
            "block32" => transfer.block32 = true,
            _ => return Err(option.expected_one_of(["source_width", "tiling", "downscale", "flip", "block32"])),
        }
    }
    source.through(height).blame(transfer.validate_arguments()).map(|()| transfer)
}

pub fn transfer_text(transfer: &Transfer) -> String {
    let &Transfer { source, source_width, target, width, height, .. } = transfer;
    let [from, to] = [transfer.source_format, transfer.target_format].map(|format| variant_name(&format));
    let mut text = format!("transfer {source:#010x} {from} {target:#010x} {to} {width} {height}");
    text.extend((source_width != width).then(|| format!(" source_width={source_width}")));
    text += &option_text("tiling", transfer.tiling, variant_name(&transfer.tiling));
    text += &option_text("downscale", transfer.downscale, variant_name(&transfer.downscale));
    text.extend([transfer.flip.then_some(" flip"), transfer.block32.then_some(" block32")].into_iter().flatten());
    text
}

pub fn block_copy(words: &mut Words<'_>) -> Parsed<BlockCopy> {
    let [source @ .., target, unit, interval, total] =
        words.arguments(["SOURCE", "UNIT", "INTERVAL", "TARGET", "UNIT", "INTERVAL", "TOTAL"])?;
    let target = [target, unit, interval];
    let side = |[address, unit, interval]: [Word<'_>; 3]| -> Parsed<Lines> {
        Ok(Lines { address: address.unsigned()?, unit: unit.signed()?, interval: interval.signed()? })
    };
    let copy = BlockCopy { source: side(source)?, target: side(target)?, total: total.signed()? };
    let Err(refusal) = copy.validate_arguments() else { return Ok(copy) };
    let is_source_at_fault = BlockCopy { target: copy.source, ..copy }.validate_arguments() == Err(refusal);
    let [address, unit, interval] = if is_source_at_fault { source } else { target };
    let culprit = match refusal {
        Error::InvalidTotal => total,
        Error::InvalidUnit => unit.through(interval),
        _ => address,
    };
    Err(culprit.error(refusal))
}

pub fn block_copy_text(copy: &BlockCopy) -> String {
    let side = |Lines { address, unit, interval }| format!("{address:#010x} {unit} {interval}");
    format!("block_copy {} {} {}", side(copy.source), side(copy.target), copy.total)
}

/// An integer is `glPixelStorei`'s argument, and any other number `glPixelStoref`'s.
pub fn pixel_store(words: &mut Words<'_>, store: &mut PixelStore) -> Parsed<PixelSetting> {
    let [name, value] = words.arguments(["PARAMETER", "VALUE"])?;
    let parameter = name.one_named(StoreParameter::ALL.iter().copied())?;
    let setting = match value.lowercase().trim_start_matches("gl_") {
        truth @ ("true" | "false") => PixelSetting { parameter, value: (truth == "true").into() },
        _ if number::integer(value.text).is_some() => PixelSetting { parameter, value: value.signed()? },
        _ => value.blame(PixelSetting::from_float(parameter, value.float()?))?,
    };
    value.blame(store.set(setting)).map(|()| setting)
}

pub fn convert_pixels(words: &mut Words<'_>, store: &PixelStore) -> Parsed<ConvertPixels> {
    let [source, source_format, target, target_format, width, height] =
        words.arguments(["SOURCE", "FORMAT", "TARGET", "FORMAT", "WIDTH", "HEIGHT"])?;
    let conversion = ConvertPixels {
        source: source.unsigned()?,
        source_format: source_format.one_named(PixelFormat::all())?,
        target: target.unsigned()?,
        target_format: target_format.one_named(PixelFormat::all())?,
        width: width.unsigned()?,
        height: height.unsigned()?,
    };
    source.through(height).blame(conversion.validate(store)).map(|_| conversion)
}

pub fn convert_pixels_text(conversion: &ConvertPixels) -> String {
    let ConvertPixels { source, source_format, target, target_format, width, height } = conversion;
    format!("convert_pixels {source:#010x} {source_format} {target:#010x} {target_format} {width} {height}")
}
