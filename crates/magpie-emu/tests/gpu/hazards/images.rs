//! Mistakes with render buffers, textures, their caches, the DMA unit and the screens.

use magpie_cmdlist::state::{Combine, Combiner, DepthFormat, Source, Target, Texture, TextureMode};
use magpie_cmdlist::{
    BlockCopy, ColorFormat, Fill, Framebuffer, Lines, Panel, RegisterWrite, TextureFormat, Tiling, Transfer,
};
use magpie_pica::map::external_address;
use magpie_pica::register::external::*;

use super::*;

const TEXTURE_BYTES: usize = 64 * 64 * 4;
pub const TEST_DEPTH: (u16, u32) = (depth_color_mask::ID, 0x1F11);
const CLEAR_TEXTURES: (u16, u32) = (texunit_config::ID, texunit_config::CLEAR_CACHE.mask() | 1);

fn texture(address: u32) -> Texture {
    Texture::new(address, 64, 64, TextureFormat::Rgba8)
}

pub fn sample(list: &mut CommandList, unit: usize, texture: Texture) -> Outcome {
    list.set_texture(unit, Some(&texture))?;
    list.set_combiner(
        0,
        &Combiner::of(Combine::Replace, [[Source::Texture0, Source::Texture1, Source::Texture2][unit]]),
    )
}

pub fn bind(list: &mut CommandList, unit: usize, address: u32) -> Outcome {
    sample(list, unit, texture(address))
}

pub fn draw_to(list: &mut CommandList, color: u32, depth: u32, writes: &[(u16, u32)]) -> Outcome {
    write(list, &[FLUSH, INVALIDATE, (colorbuffer_loc::ID, color / 8), (depthbuffer_loc::ID, depth / 8)])?;
    draw_with(list, writes)
}

/// Starts the unit past the builder's checks. `changes` come just before the write that starts it.
pub fn start_dma(
    list: &mut CommandList,
    writes: impl Iterator<Item = RegisterWrite>,
    changes: &[(u16, u32)],
) -> Outcome {
    let mut writes: Vec<_> = writes.collect();
    let trigger = writes.pop();
    writes.extend(changes.iter().map(|&(id, value)| (external_address(id), value)).chain(trigger));
    writes.into_iter().try_for_each(|(address, value)| list.push(Command::WriteRegister { address, value }))
}

pub fn transfer(width: u16, height: u16) -> Transfer {
    Transfer::new(VRAM.start, SPARE, width, height)
}

pub fn start_transfer(list: &mut CommandList, transfer: Transfer, changes: &[(u16, u32)]) -> Outcome {
    start_dma(list, transfer.register_writes(), changes)
}

fn copy(target: u32, interval: i32, total: i32) -> BlockCopy {
    BlockCopy { source: Lines::contiguous(SPARE), target: Lines { address: target, unit: 16, interval }, total }
}

fn start_copy(list: &mut CommandList, interval: i32, changes: &[(u16, u32)]) -> Outcome {
    start_dma(list, copy(SPARE_VRAM, interval, 192).register_writes(), changes)
}

fn size(width: u32, height: u32) -> u32 {
    transfer_input_size::WIDTH.encode(width) | transfer_input_size::HEIGHT.encode(height)
}

pub const DRAW_CASES: &[Case] = &[
    (Code::AddressOutsideMemory, |list, wrong| draw_to(list, VRAM.end - pick(wrong, 0x3F00, 0x4000), SPARE_VRAM, &[])),
    (Code::AddressOutsideMemory, |list, wrong| draw_to(list, VRAM.start, VIRTUAL, pick(wrong, &[TEST_DEPTH], &[]))),
    (Code::AddressOutsideMemory, |list, wrong| {
        bind(list, 2, SPARE)?;
        draw_with(list, &[(texunit_addr::IDS[pick(wrong, 1, 0)], VIRTUAL / 8)])
    }),
    (Code::BufferOutsideVram, |list, wrong| draw_to(list, pick(wrong, SPARE, SPARE_VRAM), 0, &[])),
    (Code::BufferOutsideVram, |list, wrong| draw_to(list, VRAM.start, pick(wrong, SPARE, SPARE_VRAM), &[TEST_DEPTH])),
    (Code::BuffersOverlap, |list, wrong| {
        draw_to(list, VRAM.start, VRAM.start + pick(wrong, 0x3F00, 0x4000), &[TEST_DEPTH])
    }),
    (Code::MissingFlush, |list, wrong| write(list, &pick(wrong, [INVALIDATE, FLUSH], [FLUSH, INVALIDATE]))),
    (Code::MissingFlush, |list, wrong| {
        let swap = (colorbuffer_loc::ID, SPARE_VRAM / 8);
        draw_with(list, &pick(wrong, [swap, FLUSH], [FLUSH, swap]))
    }),
    (Code::MissingFlush, |list, wrong| {
        submit(list, &[DRAW[0], DRAW[1], pick(wrong, FINALIZE, FLUSH), FINALIZE])?;
        list.transfer(transfer(64, 64))
    }),
    (Code::MissingFlush, |list, wrong| {
        bind(list, 0, VRAM.start)?;
        draw_with(list, pick(wrong, &[], &[FLUSH]))
    }),
    (Code::MissingInvalidate, |list, wrong| {
        submit(list, &[DRAW[0], DRAW[1], FLUSH, FINALIZE])?;
        list.clear_color([1; 4])?;
        draw_with(list, pick(wrong, &[], &[INVALIDATE]))
    }),
    (Code::MissingInvalidate, |list, wrong| {
        list.set_target(&Target::new(VRAM.start, 64, 64).depth(Some((SPARE_VRAM, DepthFormat::D16))))?;
        submit(list, &[TEST_DEPTH, DRAW[0], DRAW[1], FLUSH, FINALIZE])?;
        list.load(SPARE_VRAM + 64 * 64 * 2 - u32::from(wrong), &[1])?;
        draw_with(list, &[])
    }),
    (Code::StaleTextureCache, |list, wrong| {
        bind(list, 0, SPARE).and_then(|()| draw(list))?;
        list.load(SPARE, &[1; TEXTURE_BYTES])?;
        draw_with(list, pick(wrong, &[], &[CLEAR_TEXTURES]))
    }),
    (Code::StaleTextureCache, |list, wrong| {
        bind(list, 1, SPARE).and_then(|()| draw(list))?;
        list.load(SPARE, &[wrong.into(); TEXTURE_BYTES])?;
        draw_with(list, &[])
    }),
    (Code::StaleTextureCache, |list, wrong| {
        list.block_copy(copy(SPARE_VRAM, 0, 256))?;
        bind(list, 2, SPARE_VRAM).and_then(|()| draw(list))?;
        list.block_copy(copy(SPARE_VRAM - pick(wrong, 240, 256), 0, 256))?;
        draw_with(list, &[])
    }),
    (Code::TextureSize, |list, wrong| {
        bind(list, 1, SPARE).and_then(|()| draw_with(list, &[(texunit_dim::IDS[1], size(8, pick(wrong, 24, 32)))]))
    }),
    (Code::TextureSize, |list, wrong| {
        bind(list, 0, SPARE).and_then(|()| draw_with(list, &[(texunit_dim::ID, size(pick(wrong, 4, 8), 1024))]))
    }),
    (Code::MipmapTooSmall, |list, wrong| {
        bind(list, 0, SPARE)?;
        draw_with(list, &[(texunit_dim::ID, size(16, 64)), field(texunit_lod::MAX_LEVEL, pick(wrong, 2, 1))])
    }),
    (Code::TextureNeverWritten, |list, wrong| {
        list.load(pick(wrong, SPARE, SPARE_VRAM), &[0; TEXTURE_BYTES])?;
        bind(list, 2, SPARE_VRAM).and_then(|()| draw(list))
    }),
    (Code::CubeFaceOrder, |list, wrong| {
        let faces = [1, 2, 3, 4, 5].map(|face| SPARE + face * TEXTURE_BYTES as u32);
        sample(list, 0, texture(SPARE).mode(TextureMode::Cube).other_faces(faces))?;
        draw_with(list, &[(texunit0_addr::IDS[5], pick(wrong, SPARE - 128, SPARE) / 8)])
    }),
    (Code::CubeFaceOrder, |list, wrong| {
        sample(list, 0, texture(SPARE).mode(TextureMode::Cube).other_faces([SPARE; 5]))?;
        draw_with(list, &[(texunit0_addr::IDS[1], (SPARE + pick(wrong, 32 << 20, 16 << 20)) / 8)])
    }),
    (Code::L4TextureInVram, |list, wrong| {
        list.load(SPARE_VRAM, &[0; TEXTURE_BYTES])?;
        sample(list, 0, Texture::new(SPARE_VRAM, 64, 64, TextureFormat::L4))?;
        bind(list, 1, SPARE_VRAM)?;
        let format = pick(wrong, TextureFormat::L4, TextureFormat::A4);
        draw_with(list, &[(texunit_type::IDS[1], format.code())])
    }),
];

pub const DMA_CASES: &[Case] = &[
    (Code::FillOutsideVram, |list, wrong| {
        let fill = Fill { address: VRAM.end - 16, size: pick(wrong, 32, 16), ..Fill::default() };
        start_dma(list, fill.register_writes(), &[])
    }),
    (Code::TransferFormats, |list, wrong| {
        let target_format = pick(wrong, ColorFormat::Rgb8, ColorFormat::Rgba4);
        start_transfer(list, Transfer { source_format: ColorFormat::Rgb565, target_format, ..transfer(64, 64) }, &[])
    }),
    (Code::TransferTooSmall, |list, wrong| start_transfer(list, transfer(pick(wrong, 48, 64), 64), &[])),
    (Code::TransferTooSmall, |list, wrong| start_transfer(list, transfer(64, pick(wrong, 8, 16)), &[])),
    (Code::TransferTooSmall, |list, wrong| {
        start_transfer(list, Transfer { tiling: Tiling::TiledToTiled, ..transfer(64, pick(wrong, 24, 32)) }, &[])
    }),
    (Code::TransferAlignment, |list, wrong| start_transfer(list, transfer(pick(wrong, 68, 200), 64), &[])),
    (Code::TransferAlignment, |list, wrong| start_transfer(list, Transfer { block32: wrong, ..transfer(80, 64) }, &[])),
    (Code::TransferEnlarges, |list, wrong| {
        start_transfer(list, transfer(64, 64), &[(transfer_input_size::ID, size(64, pick(wrong, 56, 72)))])
    }),
    (Code::MissingCropFlag, |list, wrong| {
        let cropped = Transfer { source_width: pick(wrong, 64, 128), ..transfer(64, 64) };
        start_transfer(list, cropped, &[(transfer_input_size::ID, size(128, 64))])
    }),
    (Code::MissingCropFlag, |list, wrong| start_copy(list, 0, &[(copy_input_line::ID, size(1, wrong.into()))])),
    (Code::CopyTooSmall, |list, wrong| start_copy(list, 0, &[(copy_size::ID, pick(wrong, 15, 16))])),
    (Code::CopyTooSmall, |list, wrong| start_copy(list, 16, &[(copy_size::ID, pick(wrong, 176, 192))])),
    (Code::CopyZeroWidth, |list, wrong| start_copy(list, 16, &[(copy_input_line::ID, size(0, wrong.into()))])),
    (Code::MisalignedAddress, |list, wrong| {
        start_copy(list, 0, &[(transfer_output::ID, SPARE_VRAM / 8 + pick(wrong, 1, 2))])
    }),
    (Code::AddressOutsideMemory, |list, wrong| {
        start_copy(list, 0, &[(transfer_input::ID, pick(wrong, VIRTUAL, SPARE) / 8)])
    }),
    (Code::AddressOutsideMemory, |list, wrong| {
        list.show(&Framebuffer::new(Panel::Bottom, SPARE))?;
        let value = VRAM.end - 240 * 3 * pick(wrong, 319, 320);
        [screen_left_a::IDS[1], screen_left_b::IDS[1]]
            .into_iter()
            .try_for_each(|id| list.push(Command::WriteRegister { address: external_address(id), value }))?;
        list.end_frame()
    }),
    (Code::ScreenFormatMismatch, |list, wrong| {
        list.transfer(transfer(240, 320))?;
        list.show(&Framebuffer::new(Panel::Bottom, SPARE).format(pick(wrong, ColorFormat::Rgb565, ColorFormat::Rgb8)))?;
        list.end_frame()
    }),
];
