//! The numbers and strings of a recording. Reading past the end gives `None`.

pub struct Input<'a>(&'a [u8]);

pub enum Text {
    Written(String),
    /// The key of a constant.
    Pooled(u64),
}

impl<'a> Input<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(bytes)
    }

    pub fn bytes(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    pub fn byte(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    /// Seven bits a byte, the lowest first, but all eight of a ninth.
    pub fn number(&mut self) -> Option<u64> {
        let mut number = 0;
        for index in 0..8 {
            let byte = self.byte()?;
            number |= u64::from(byte & 0x7f) << (7 * index);
            if byte < 0x80 {
                return Some(number);
            }
        }
        Some(number | u64::from(self.byte()?) << 56)
    }

    /// Of items that take a byte or more each.
    pub fn count(&mut self) -> Option<usize> {
        usize::try_from(self.number()?).ok().filter(|count| *count <= self.0.len())
    }

    pub fn text(&mut self) -> Option<Text> {
        let encoding = self.byte()?;
        let text = match encoding {
            0 | 1 => String::new(),
            2 => return self.number().map(Text::Pooled),
            3 => {
                let count = self.count()?;
                String::from_utf8_lossy(self.bytes(count)?).into_owned()
            }
            4 => {
                let units: Option<Vec<u16>> = (0..self.count()?).map(|_| Some(self.number()? as u16)).collect();
                String::from_utf16_lossy(&units?)
            }
            5 => {
                let count = self.count()?;
                self.bytes(count)?.iter().map(|&byte| char::from(byte)).collect()
            }
            _ => return None,
        };
        Some(Text::Written(text))
    }
}
