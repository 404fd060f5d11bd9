export {
  Autocomplete, CssBaseline, FormControl, InputLabel, MenuItem, Select, Slider, Stack, TextField,
  Typography,
} from '@mui/material';
