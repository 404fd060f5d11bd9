//! Writes an answer in the DevTools protocol's form of CBOR, which is what a session sends on.
//! Going through JSON would cost a read a tenth of its time.

use std::fmt::Error;

use serde::Serialize;
use serde::ser::{Impossible, SerializeMap, SerializeSeq, SerializeStruct, Serializer};

const UNSIGNED: u8 = 0x00;
const NEGATIVE: u8 = 0x20;
const TEXT: u8 = 0x60;
const ARRAY: u8 = 0x9f;
const MAP: u8 = 0xbf;
const FALSE: u8 = 0xf4;
const TRUE: u8 = 0xf5;
const NULL: u8 = 0xf6;
const DOUBLE: u8 = 0xfb;
const END: u8 = 0xff;
/// Wraps each array and map, and is followed by four bytes of its size.
const ENVELOPE: [u8; 3] = [0xd8, 0x18, 0x5a];

/// `None` past the format's 4 GiB, or for a shape that no wire type has.
pub fn encode(value: &impl Serialize) -> Option<Vec<u8>> {
    let mut writer = Writer(Vec::new());
    value.serialize(&mut writer).ok().map(|()| writer.0)
}

struct Writer(Vec<u8>);

/// An array or map that is being written.
struct Open<'a> {
    writer: &'a mut Writer,
    start: usize,
}

impl Writer {
    fn head(&mut self, kind: u8, number: u32) {
        let [a, b, c, d] = number.to_be_bytes();
        match number {
            0..24 => self.0.push(kind | d),
            24..0x100 => self.0.extend([kind | 24, d]),
            0x100..0x1_0000 => self.0.extend([kind | 25, c, d]),
            _ => self.0.extend([kind | 26, a, b, c, d]),
        }
    }

    fn byte(&mut self, byte: u8) -> Result<(), Error> {
        self.0.push(byte);
        Ok(())
    }

    fn open(&mut self, kind: u8) -> Result<Open<'_>, Error> {
        self.0.extend(ENVELOPE);
        self.0.extend([0, 0, 0, 0, kind]);
        Ok(Open { start: self.0.len() - 1, writer: self })
    }
}

impl Open<'_> {
    fn add(&mut self, value: &(impl Serialize + ?Sized)) -> Result<(), Error> {
        value.serialize(&mut *self.writer)
    }

    fn close(self) -> Result<(), Error> {
        let bytes = &mut self.writer.0;
        bytes.push(END);
        let size = u32::try_from(bytes.len() - self.start).map_err(|_| Error)?;
        bytes[self.start - 4..self.start].copy_from_slice(&size.to_be_bytes());
        Ok(())
    }
}

macro_rules! widened {
    ($wide:ident: $($method:ident($narrow:ty)),*) => {$(
        fn $method(self, value: $narrow) -> Result<(), Error> {
            self.$wide(value.into())
        }
    )*};
}

macro_rules! refused {
    ($($method:ident($($argument:ty),*) -> $output:ty;)*) => {$(
        fn $method(self, $(_: $argument),*) -> Result<$output, Error> {
            Err(Error)
        }
    )*};
}

type Name = &'static str;
type Never = Impossible<(), Error>;

impl<'a> Serializer for &'a mut Writer {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Open<'a>;
    type SerializeMap = Open<'a>;
    type SerializeStruct = Open<'a>;
    type SerializeTuple = Never;
    type SerializeTupleStruct = Never;
    type SerializeTupleVariant = Never;
    type SerializeStructVariant = Never;

    widened!(serialize_i64: serialize_i8(i8), serialize_i16(i16), serialize_i32(i32));
    widened!(serialize_i64: serialize_u8(u8), serialize_u16(u16), serialize_u32(u32));
    widened!(serialize_f64: serialize_f32(f32));
    refused! {
        serialize_char(char) -> ();
        serialize_bytes(&[u8]) -> ();
        serialize_unit() -> ();
        serialize_unit_struct(Name) -> ();
        serialize_tuple(usize) -> Never;
        serialize_tuple_struct(Name, usize) -> Never;
        serialize_tuple_variant(Name, u32, Name, usize) -> Never;
        serialize_struct_variant(Name, u32, Name, usize) -> Never;
    }

    fn serialize_bool(self, value: bool) -> Result<(), Error> {
        self.byte(if value { TRUE } else { FALSE })
    }

    /// The protocol's integers have 32 bits and a sign.
    fn serialize_i64(self, value: i64) -> Result<(), Error> {
        match i32::try_from(value) {
            Ok(value @ 0..) => self.head(UNSIGNED, value as u32),
            Ok(value) => self.head(NEGATIVE, !value as u32),
            Err(_) => self.serialize_f64(value as f64)?,
        }
        Ok(())
    }

    fn serialize_u64(self, value: u64) -> Result<(), Error> {
        self.serialize_i64(value.try_into().map_err(|_| Error)?)
    }

    fn serialize_f64(self, value: f64) -> Result<(), Error> {
        self.0.push(DOUBLE);
        self.0.extend(value.to_be_bytes());
        Ok(())
    }

    #[inline]
    fn serialize_str(self, text: &str) -> Result<(), Error> {
        self.head(TEXT, text.len().try_into().map_err(|_| Error)?);
        self.0.extend_from_slice(text.as_bytes());
        Ok(())
    }

    fn serialize_none(self) -> Result<(), Error> {
        self.byte(NULL)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<(), Error> {
        value.serialize(self)
    }

    fn serialize_unit_variant(self, _: Name, _: u32, variant: Name) -> Result<(), Error> {
        self.serialize_str(variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: Name,
        value: &T,
    ) -> Result<(), Error> {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: Name,
        _: u32,
        _: Name,
        _: &T,
    ) -> Result<(), Error> {
        Err(Error)
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Open<'a>, Error> {
        self.open(ARRAY)
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Open<'a>, Error> {
        self.open(MAP)
    }

    fn serialize_struct(self, _: Name, _: usize) -> Result<Open<'a>, Error> {
        self.open(MAP)
    }
}

impl SerializeSeq for Open<'_> {
    type Ok = ();
    type Error = Error;

    fn serialize_element<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        self.add(value)
    }

    fn end(self) -> Result<(), Error> {
        self.close()
    }
}

impl SerializeMap for Open<'_> {
    type Ok = ();
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Error> {
        self.add(key)
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        self.add(value)
    }

    fn end(self) -> Result<(), Error> {
        self.close()
    }
}

impl SerializeStruct for Open<'_> {
    type Ok = ();
    type Error = Error;

    fn serialize_field<T: Serialize + ?Sized>(
        &mut self,
        name: Name,
        value: &T,
    ) -> Result<(), Error> {
        self.add(name)?;
        self.add(value)
    }

    fn end(self) -> Result<(), Error> {
        self.close()
    }
}

#[cfg(test)]
mod tests {
    use super::encode;
    use crate::wire::{Checked, Scroll};

    #[test]
    fn a_number_takes_its_shortest_form_and_is_a_double_past_31_bits() {
        let expected: [(i64, &[u8]); 7] = [
            (23, b"\x17"),
            (24, b"\x18\x18"),
            (256, b"\x19\x01\0"),
            (65_536, b"\x1a\0\x01\0\0"),
            (-1, b"\x20"),
            (i32::MIN.into(), b"\x3a\x7f\xff\xff\xff"),
            (1 << 31, b"\xfb\x41\xe0\0\0\0\0\0\0"),
        ];
        for (number, bytes) in expected {
            assert_eq!(encode(&number).unwrap(), bytes, "{number}");
        }
    }

    #[test]
    fn each_array_and_map_is_in_an_envelope_of_its_size() {
        let states = encode(&vec![Checked::Mixed, Checked::Is(true)]).unwrap();
        assert_eq!(states, b"\xd8\x18\x5a\0\0\0\x09\x9f\x65mixed\xf5\xff");
        let nested = encode(&vec![build!(Scroll { x: 1 })]).unwrap();
        assert_eq!(
            nested,
            b"\xd8\x18\x5a\0\0\0\x0e\x9f\xd8\x18\x5a\0\0\0\x05\xbf\x61x\x01\xff\xff"
        );
    }
}
