export {default as Select} from 'react-select';
