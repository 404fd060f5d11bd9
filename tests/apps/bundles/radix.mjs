export {Button, DropdownMenu, Flex, Heading, Select, Slider, Text, Theme} from '@radix-ui/themes';
