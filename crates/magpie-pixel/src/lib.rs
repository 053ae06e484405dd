//! Pixel formats and pixel-store layouts.

#![no_std]
